import { z } from "zod";

import { mergeText } from "@/lib/engine/bundle/editing/merge-text";
import { contentObstacle, listStoredFiles } from "@/lib/features/registry/shared/stored-files";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import {
  changeFiles,
  editableText,
  encodeLike,
  type FileRow,
  lockEditableDraft,
  toFileRow,
} from "./internal/store-files";
import { findOvertakingVersion } from "./shared/draft-base";
import { readDraftFiles } from "./shared/draft-files";

type File = Awaited<ReturnType<typeof listStoredFiles>>[number];

export const updateDraft = defineMutation({
  name: "drafts.update",
  summary:
    "Merge into a draft what has changed in its skill since it was started. A conflict keeps both sides.",
  route: "POST /drafts/{id}/update",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({ id }),
  /** `conflicts` lists the files that need a decision. */
  output: z.object({ digest: z.string(), conflicts: z.array(z.string()) }),
  async handle({ id }, context) {
    const { tx, person } = context;
    const draft = await lockEditableDraft(id, context);
    const newer = await findOvertakingVersion(tx, draft);
    if (!newer) return { result: { digest: draft.digest, conflicts: [] }, audit: null };
    const obstacle = await contentObstacle(tx, person, newer);
    if (obstacle) throw obstacle;

    const byPath = (files: File[]) => new Map(files.map((file) => [file.path, file]));
    const before = byPath(await listStoredFiles(tx, draft.baseVersionId!));
    const after = byPath(await listStoredFiles(tx, newer.id));
    const own = byPath((await readDraftFiles(tx, draft)).files);
    const [put, remove] = [new Array<FileRow>(), new Array<string>()];
    for (const path of new Set([...before.keys(), ...after.keys()])) {
      const [base, theirs, ours] = [before.get(path), after.get(path), own.get(path)];
      if (isSame(theirs, base) || isSame(theirs, ours)) continue;
      remove.push(path);
      put.push(...(await mergeFile(base, theirs, ours)));
    }
    const { digest } = await changeFiles(tx, draft, person, { put, remove });
    await tx.draft.update({ where: { id }, data: { baseVersionId: newer.id } });
    const conflicts = put.filter(({ hasConflict }) => hasConflict).map(({ path }) => path);
    return { result: { digest, conflicts }, audit: { after: { version: newer.number } } };
  },
});

const isSame = (a?: File, b?: File) => a?.hash === b?.hash && a?.executable === b?.executable;

/** For a file that the newer version has changed. */
async function mergeFile(base?: File, theirs?: File, ours?: File): Promise<FileRow[]> {
  if (isSame(ours, base)) return theirs ? [theirs] : [];
  // One side changed what the other removed.
  if (!ours) return [{ ...theirs!, hasConflict: true }];
  const ourBytes = await ours.read();
  if (!theirs) return [{ ...toFileRow(ours.path, ourBytes, ours.executable), hasConflict: true }];

  const theirBytes = await theirs.read();
  const [baseText, theirText, ourText] = [
    base ? editableText(await base.read()) : "",
    editableText(theirBytes),
    editableText(ourBytes),
  ];
  if (baseText !== null && theirText !== null && ourText !== null)
    return [
      toFileRow(
        ours.path,
        encodeLike(theirBytes, mergeText(baseText, theirText, ourText)),
        theirs.executable,
      ),
    ];
  const beside = ours.path.replace(/(\.[^./]+)?$/, `.draft-${ours.hash.slice(0, 6)}$1`);
  return [theirs, { ...toFileRow(beside, ourBytes, ours.executable), hasConflict: true }];
}
