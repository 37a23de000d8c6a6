import { z } from "zod";

import { nameOfLocation, readGitLocation } from "@/lib/engine/bundle/git/location";
import { fetchSnapshot } from "@/lib/engine/bundle/git/repository";
import { sourceRoot } from "@/lib/engine/bundle/upload/find-skills";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import { defineBatch } from "@/lib/platform/kernel/operation";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { publishFiles, uploadOptions, uploadResults } from "../publishing/shared/publish-all";
import { serverAccess } from "./shared/server-access";
import { repositoryFields, repositoryUrl } from "./shared/source-view";

export const importRepository = defineBatch({
  name: "skills.import",
  summary: "Publish each skill in a git repository, once. The token is not kept.",
  route: "POST /imports",
  permission: "skills.publish",
  input: z.object({ ...uploadOptions, url: repositoryUrl, ...repositoryFields }),
  output: uploadResults,
  target: (input) => input.namespace,
  async handle({ url, ref, path, token, namespace, ...options }, { actor, authorizeNamespace, report }) {
    await authorizeNamespace(namespace);
    const location = readGitLocation(url, { ref, path });
    return withTempFolder(async (scratch) => {
      const access = await serverAccess(location.url, token, scratch.folder);
      const { files, authorshipOf } = await fetchSnapshot(
        { ...location, url: access.url },
        { access, scratch },
      );
      const name = nameOfLocation(location);
      const optionsFor = (source: SkillSource) => ({ ...options, ...authorshipOf(sourceRoot(source)) });
      return publishFiles(files, { actor, namespace, name, optionsFor, report });
    });
  },
});
