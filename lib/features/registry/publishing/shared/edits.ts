import { slugify } from "@/lib/engine/bundle/naming/slug";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";
import { decodeText } from "@/lib/platform/text/text";

import { slugOf } from "../../shared/skill-id";
import { listStoredFiles } from "../../shared/stored-files";
import type { StoredVersion } from "../../shared/versions";
import type { VersionEdit } from "../internal/publication";
import { readAndCheck } from "../internal/read-and-check";
import { auditFactsOf, planAndStore, toPublishedView } from "../publish-versions";
import { IdResolver } from "./id-resolver";

/** Replaces the text of some of a version's files, then reads and checks the result as a skill. */
export async function prepareEdit(
  db: Db,
  editor: Person,
  base: StoredVersion,
  edits: { path: string; text: string }[],
) {
  const files = new Map<string, SourceFile>(
    (await listStoredFiles(db, base.id)).map((file) => [file.path, file]),
  );
  for (const { path, text } of edits) {
    const original = files.get(path);
    const before = original && (await original.read());
    const beforeText = (before && decodeText(before)) ?? "";
    // Browsers change line endings. Keep the original ones, and the exact bytes if nothing else changed.
    const after = text.replace(/\r\n?|\n/g, beforeText.includes("\r\n") ? "\r\n" : "\n");
    const bytes = before && after === beforeText ? before : Buffer.from(after);
    files.set(path, {
      path,
      size: bytes.length,
      executable: original?.executable ?? false,
      read: async () => bytes,
    });
  }
  return prepareEditedFiles(db, editor, base, [...files.values()], edits[0]?.path);
}

/** Reads and checks `files` as the next version of `base`'s skill. */
export async function prepareEditedFiles(
  db: Db,
  editor: Person,
  base: StoredVersion,
  files: SourceFile[],
  editedPath = "SKILL.md",
) {
  const bundle = await readAndCheck({ path: ".", folderName: base.name, files });
  if (bundle instanceof Refusal) throw bundle;
  if (slugify(bundle.name) !== slugify(base.name)) {
    throw new Refusal(
      "invalid_skill",
      msg(
        "edit_renames_skill",
        "{file}: Changing the name would create a different skill. Publish that skill separately.",
        { file: editedPath },
      ),
    );
  }
  // Keep the existing slug, which may have come from a folder, a plugin or an older dictionary.
  const ids = new IdResolver(db, editor, base.skill.namespace);
  const plugins = base.skill.plugin ? [base.skill.plugin] : [];
  return { base, bundle: await ids.resolveNames({ ...bundle, slug: slugOf(base.skillId) }, plugins) };
}

export async function publishEdit(
  tx: Db,
  publisher: Person,
  { base, bundle }: Awaited<ReturnType<typeof prepareEdit>>,
  {
    latest = base.number,
    changelog,
    mayReviseLive,
    addedPackages,
    hold,
    coauthors = [],
  }: Partial<Omit<VersionEdit, "base">> & { hold: boolean; coauthors?: string[] },
) {
  // The base version's authors carry over, so an edit by someone else doesn't let them review their own work.
  const authorEmails = [...coauthors, ...(await unapprovedAuthorsOf(tx, base))];
  // A later version that inherits the packages then names their author too.
  if (addedPackages) authorEmails.push(publisher.email);
  const edit = { base: base.number, latest, changelog, mayReviseLive, addedPackages };
  const [plan] = await planAndStore([{ path: ".", bundle, hold, authorEmails, edit }], {
    tx,
    namespace: base.skill.scope,
    publisher,
  });
  if (!plan || plan instanceof Refusal) throw plan;
  return { result: toPublishedView(plan), audit: auditFactsOf(plan) };
}

/** The email addresses of a version's authors, unless it has passed review or needed none. */
export async function unapprovedAuthorsOf(db: Db, version: StoredVersion): Promise<string[]> {
  if (version.state === "ready") return [];
  const ids = [version.publisherId, version.tokenMakerId].filter((id) => id !== null);
  const publishers = await db.user.findMany({ where: { id: { in: ids } } });
  return [...publishers.map(({ email }) => email), ...version.authorEmails];
}
