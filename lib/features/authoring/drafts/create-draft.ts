import { z } from "zod";

import { scaffold, SCAFFOLD_KINDS } from "@/lib/engine/bundle/scaffold";
import { namespaceName, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { startDraft } from "./internal/start-draft";
import { toFileRow } from "./internal/store-files";

export const createDraft = defineMutation({
  name: "drafts.create",
  summary: "Start a draft of a new skill, from a template.",
  route: "POST /drafts",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({
    namespace: namespaceName,
    name: text(64).min(1),
    template: z.enum(SCAFFOLD_KINDS).default("instructions"),
  }),
  output: z.object({ id: z.string(), digest: z.string() }),
  target: ({ namespace }) => namespace,
  async handle({ namespace, name, template }, { tx, authorizeNamespace, person }) {
    await authorizeNamespace(namespace);
    const files = Object.entries(scaffold(name, name, template)).map(([path, text]) =>
      toFileRow(path, Buffer.from(text)),
    );
    const result = await startDraft(tx, person, { namespace, name }, files);
    return { result, audit: { target: result.id, after: { name } } };
  },
});
