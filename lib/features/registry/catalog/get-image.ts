import { z } from "zod";

import { imageTypeOf } from "@/lib/engine/bundle/image-type";
import { issue } from "@/lib/platform/errors/zod-errors";
import { Download, download } from "@/lib/platform/files/download";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { openBlob } from "../shared/blobs";
import { skillId, versionNumber } from "../shared/skill-id";
import { filePath, findReadableFile } from "./internal/find-file";

const NOT_AN_IMAGE = msg("path_not_image", "Must be the path of an image, such as assets/map.png.");

export const getImage = defineQuery({
  name: "files.getImage",
  summary: "Get one image of a version, such as a PNG or an SVG.",
  route: "GET /skills/{skill}/versions/{version}/image",
  permission: "skills.read",
  input: z.object({
    skill: skillId,
    version: versionNumber,
    path: filePath.refine(imageTypeOf, issue(NOT_AN_IMAGE)).meta({ examples: ["assets/map.png"] }),
  }),
  output: download,
  target: ({ skill, version, path }) => `${skill}@${version}/${path}`,
  async handle(input, context) {
    const { path, hash } = await findReadableFile(input, context);
    // A download is sent as a sandboxed attachment, so an SVG runs no script even if someone opens its address.
    return new Download(path.split("/").at(-1)!, await openBlob(context.db, hash), imageTypeOf(path));
  },
});
