import { z } from "zod";

import { repositoryFields } from "@/lib/features/registry/sources/shared/source-view";
import { encrypt } from "@/lib/platform/encryption/encryption";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findMirror } from "./internal/find-mirror";
import { chooseCollections, collectionIds } from "./internal/mirrored-collections";
import { auditedFields, mirrorView, toMirrorView } from "./shared/mirror-view";

export const updateMirror = defineMutation({
  name: "mirrors.update",
  summary:
    "Change a mirror's collections or token. Its address never changes, so its token goes nowhere else.",
  route: "PUT /mirrors/{id}",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ id, collections: collectionIds, token: repositoryFields.token }),
  output: mirrorView,
  prepare: async ({ id, token }) => (token ? encrypt(token, id) : token === undefined ? undefined : null),
  async handle({ id, collections }, context) {
    const { tx, prepared: token } = context;
    const before = await findMirror(id, context);
    const data = { ...(await chooseCollections(tx, collections)), token, requested: true };
    const after = await tx.mirror.update({ where: { id }, data });
    return {
      result: toMirrorView(after),
      audit: { before: auditedFields(before), after: { ...auditedFields(after), newToken: Boolean(token) } },
    };
  },
});
