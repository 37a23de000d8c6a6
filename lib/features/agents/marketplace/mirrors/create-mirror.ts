import { z } from "zod";

import { readServerUrl } from "@/lib/features/registry/sources/shared/server-access";
import { repositoryFields, repositoryUrl } from "@/lib/features/registry/sources/shared/source-view";
import { encrypt } from "@/lib/platform/encryption/encryption";
import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { newId } from "@/lib/platform/ids";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { chooseCollections, collectionIds } from "./internal/mirrored-collections";
import { auditedFields, mirrorView, toMirrorView } from "./shared/mirror-view";

const BRANCH = /^(?!.*(\.\.|\/\/|\/\.|\.lock(\/|$)|[./]$))[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u;

export const createMirror = defineMutation({
  name: "mirrors.create",
  summary: "Push collections to a repository on the team's git host, and keep them up to date there.",
  route: "POST /mirrors",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({
    url: repositoryUrl,
    branch: text(200)
      .regex(BRANCH, issue(msg("branch_invalid", "Must be a branch name, such as main.")))
      .default("main"),
    token: repositoryFields.token,
    collections: collectionIds,
  }),
  output: mirrorView,
  async prepare({ token }, { authorizeNamespace }) {
    await authorizeNamespace(null);
    const id = newId("mir");
    return { id, token: token ? await encrypt(token, id) : null };
  },
  async handle({ url, branch, collections }, { tx, prepared }) {
    const address = readServerUrl(url);
    const [mirror] = await tx.mirror.createManyAndReturn({
      data: {
        ...prepared,
        ...(await chooseCollections(tx, collections)),
        url: address.origin + address.pathname.replace(/\/+$/, ""),
        branch,
      },
      skipDuplicates: true,
    });
    if (!mirror)
      throw new Refusal(
        "conflict",
        msg("mirror_exists", "A mirror already pushes to this repository and branch."),
      );
    return { result: toMirrorView(mirror), audit: { target: mirror.id, after: auditedFields(mirror) } };
  },
});
