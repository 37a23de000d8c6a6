import { z } from "zod";

import { streamZip } from "@/lib/engine/bundle/upload/stream-zip";
import { Download, download } from "@/lib/platform/files/download";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { streamBlob } from "../shared/blobs";
import { unsafeFindVersion } from "../shared/find-version";
import { skillReference, slugOf } from "../shared/skill-id";
import { listStoredFiles } from "../shared/stored-files";
import { installObstacle, liveObstacle } from "../shared/versions";

export const downloadVersion = defineQuery({
  name: "versions.download",
  summary: "Get a version's files as a zip, with their bytes and executable bits.",
  route: "GET /skills/{skill}/archive",
  permission: "skills.read",
  input: z.object({ skill: skillReference }),
  output: download,
  async handle({ skill }, { db, authorize }) {
    const version = await authorize(unsafeFindVersion(db, skill));
    const obstacle = installObstacle(version) ?? liveObstacle(version, skill.includes("@"));
    if (obstacle) throw obstacle;
    const slug = slugOf(version.skillId);
    const files = await listStoredFiles(db, version.id);
    const chunks = streamZip(
      files.map((file) => ({ ...file, path: `${slug}/${file.path}`, chunks: streamBlob(db, file.hash) })),
    );
    return new Download(`${slug}-${version.number}.zip`, { chunks }, "application/zip");
  },
});
