import nodePath from "node:path";

import { z } from "zod";

import { readGitLocation } from "@/lib/engine/bundle/git/location";
import { encrypt } from "@/lib/platform/encryption/encryption";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { newId } from "@/lib/platform/ids";
import { namespaceName, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { readServerUrl } from "./shared/server-access";
import {
  auditedFields,
  changeObstacle,
  everyMinutes,
  repositoryFields,
  repositoryUrl,
  sourceView,
  toSourceView,
  withOwner,
} from "./shared/source-view";

const locationInput = z.object({
  url: repositoryUrl.optional(),
  folder: text(2000)
    .refine(
      (folder) => nodePath.isAbsolute(folder),
      issue(msg("source_folder_not_absolute", "Must be an absolute path, such as /srv/skills.")),
    )
    .optional(),
  ...repositoryFields,
});

export const createSource = defineMutation({
  name: "sources.create",
  summary:
    "Add a source that syncs a namespace from a git repository or, for an admin, a folder on the server.",
  route: "POST /sources",
  permission: "skills.publish",
  input: z.object({
    namespace: namespaceName.default("default"),
    ...locationInput.shape,
    everyMinutes: everyMinutes.default(15),
  }),
  output: sourceView,
  target: (input) => input.namespace,
  async prepare({ namespace, token }, { authorizeNamespace }) {
    await authorizeNamespace(namespace);
    const id = newId("src");
    return { id, token: token ? await encrypt(token, id) : null };
  },
  async handle({ namespace, everyMinutes, ...given }, { tx, person, prepared }) {
    const data = { ...prepared, ...readLocation(given), namespace, everyMinutes, ownerId: person.id };
    const obstacle = changeObstacle(person, data);
    if (obstacle) throw obstacle;
    const { location, ref, path } = data;
    if (await tx.source.count({ where: { namespace, location, ref, path } }))
      throw new Refusal(
        "conflict",
        msg("source_exists", "{namespace} already has this source.", { namespace }),
      );
    const source = await tx.source.create({ data, ...withOwner });
    return {
      result: toSourceView(source, person),
      audit: { target: source.id, after: auditedFields(source) },
    };
  },
});

function readLocation({ url, folder, ...stated }: z.output<typeof locationInput>) {
  if (folder && !url) return { kind: "folder" as const, location: folder, ref: null, path: null };
  if (!url || folder)
    throw invalidInput([
      {
        field: "url",
        message: msg("source_location_required", "Enter either a repository URL or a folder, not both."),
      },
    ]);
  const { url: location, ref, path } = readGitLocation(url, stated);
  return { kind: "git" as const, location: readServerUrl(location).href, ref, path };
}
