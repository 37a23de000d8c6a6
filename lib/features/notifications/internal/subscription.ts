import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { languageTag, namespaceName, text } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

import { KIND_NAMES } from "../shared/kinds";

/** The fields of a webhook that can be edited. */
export const subscription = z.object({
  name: text(100).min(1),
  kinds: z.array(z.enum(KIND_NAMES)).max(100),
  namespaces: z.array(namespaceName).max(1000),
  language: languageTag,
});

export async function checkNamespaces(db: Db, names: string[]): Promise<void> {
  const found = await db.namespace.findMany({ where: { name: { in: names } } });
  const missing = names.find((name) => !found.some((namespace) => namespace.name === name));
  if (missing)
    throw invalidInput([
      {
        field: "namespaces",
        message: msg("namespace_not_found", "The namespace {namespace} was not found.", {
          namespace: missing,
        }),
      },
    ]);
}
