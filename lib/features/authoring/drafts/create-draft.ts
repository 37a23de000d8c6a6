import { z } from "zod";

import { changeForm, type FormChange, type SkillTexts } from "@/lib/engine/bundle/editing/skill-form";
import { MAX_DESCRIPTION_LENGTH } from "@/lib/engine/bundle/manifest/sections";
import { SCAFFOLD_KINDS } from "@/lib/engine/bundle/scaffold";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import { unapprovedAuthorsOf } from "@/lib/features/registry/publishing/shared/edits";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { contentObstacle, listStoredFiles } from "@/lib/features/registry/shared/stored-files";
import { routedRequest } from "@/lib/features/routing/shared/routes";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { namespaceName, text } from "@/lib/platform/kernel/inputs";
import { type Context, defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { readText } from "@/lib/platform/text/text";

import { startDraft } from "./internal/start-draft";
import { type FileRow, toFileRow } from "./internal/store-files";
import { templateFiles } from "./internal/templates";

export const createDraft = defineMutation({
  name: "drafts.create",
  summary: "Start a draft of a new skill, from a template or as a copy of another skill.",
  route: "POST /drafts",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({
    namespace: namespaceName,
    name: text(64).min(1),
    description: text(MAX_DESCRIPTION_LENGTH).optional(),
    /** Requests that the skill should be chosen for. */
    examples: z.array(routedRequest).max(20).default([]),
    template: z.enum(SCAFFOLD_KINDS).default("instructions"),
    /** Takes the place of `template`. */
    copyOf: skillReference.optional(),
  }),
  output: z.object({ id: z.string(), digest: z.string() }),
  target: ({ namespace }) => namespace,
  async handle({ namespace, name, description, examples, template, copyOf }, context) {
    const { tx, authorizeNamespace, person } = context;
    const copy = copyOf ? await readOriginal(copyOf, namespace, context) : null;
    await authorizeNamespace(namespace);

    const changes: FormChange[] = [{ field: "name", value: name }];
    if (description) changes.push({ field: "description", value: description });
    if (examples.length > 0)
      changes.push({ field: "examples", value: examples.map((each) => each.replace(/\s+/g, " ")) });
    const texts = copy?.texts ?? templateFiles(template, translatorOf(person));
    // A copy that the form can't rename keeps its old name, which the editor then asks its author to change.
    for (const change of changes) Object.assign(texts, changeForm(texts, change));

    const files: FileRow[] = [
      ...(copy?.others ?? []),
      ...Object.entries(texts).map(([path, content]) => toFileRow(path, Buffer.from(content))),
    ];
    const result = await startDraft(
      tx,
      person,
      { namespace, name, originVersionId: copy?.id },
      files,
      copy?.authors,
    );
    return { result, audit: { target: result.id, after: { name, ...(copyOf && { copyOf }) } } };
  },
});

async function readOriginal(
  reference: string,
  namespace: string,
  { tx, authorize, person }: Context & { tx: Db },
) {
  const version = await authorize(unsafeFindVersion(tx, reference), reference);
  const obstacle = await contentObstacle(tx, person, version);
  if (obstacle) throw obstacle;
  // Another namespace's publishers would see the files, and they may have no right to.
  if (version.skill.serverOnly && version.namespace !== namespace)
    throw new Refusal(
      "conflict",
      msg("copy_server_only", "{skill} is server-only, so it can be copied only within its own namespace.", {
        skill: version.skillId,
      }),
    );
  const files = await listStoredFiles(tx, version.id);
  const texts: SkillTexts = {};
  for (const { path, read } of files.filter((file) => isSkillFile(file.path)))
    texts[path] = readText(await read()) ?? "";
  const others = files.filter(({ path }) => !isSkillFile(path));
  return { id: version.id, texts, others, authors: await unapprovedAuthorsOf(tx, version) };
}
