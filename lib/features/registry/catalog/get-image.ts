import { z } from "zod";

import { imageTypeOf } from "@/lib/engine/bundle/image-type";
import { issue } from "@/lib/platform/errors/zod-errors";
import { download } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { skillId, versionNumber } from "../shared/skill-id";
import { readBlob } from "../shared/stored-files";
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
    // A File is sent as a sandboxed attachment, so an SVG runs no script even if someone opens its address.
    const bytes = new Uint8Array(await readBlob(context.db, hash));
    return new File([bytes], path.split("/").at(-1)!, { type: imageTypeOf(path) });
  },
});
