import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findMirror } from "./internal/find-mirror";
import { mirrorView, toMirrorView } from "./shared/mirror-view";

export const requestPush = defineMutation({
  name: "mirrors.requestPush",
  summary: "Queue a mirror to be pushed now.",
  route: "POST /mirrors/{id}/push",
  permission: "settings.manage",
  input: z.object({ id }),
  output: mirrorView,
  async handle({ id }, context) {
    await findMirror(id, context);
    const mirror = await context.tx.mirror.update({ where: { id }, data: { requested: true } });
    return { result: toMirrorView(mirror), audit: { after: { location: mirror.url } } };
  },
});
