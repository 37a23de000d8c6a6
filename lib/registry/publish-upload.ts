import { z } from "zod";

import { LIMITS } from "@/lib/base/limits";
import { toProblem } from "@/lib/base/problem";
import { readUpTo } from "@/lib/base/streams";
import { findSkills } from "@/lib/bundle/find-skills";
import { listZip } from "@/lib/bundle/zip";
import { execute } from "@/lib/kernel/execute";
import { flag, namespaceName, text } from "@/lib/kernel/inputs";
import { defineBatch } from "@/lib/kernel/operation";
import { authorizeScope } from "@/lib/kernel/scope";

import { publishedView, publishVersion } from "./publish-version";

const uploadResult = z.union([publishedView, z.object({ path: z.string(), error: z.string() })]);

export type UploadResult = z.output<typeof uploadResult>;

export const publishUpload = defineBatch({
  name: "skills.upload",
  summary: "Publish each skill in a zip archive. One that is refused doesn't stop the others.",
  route: "POST /skills",
  permission: "skills.publish",
  input: z.object({
    namespace: namespaceName.default("default"),
    hold: flag.default(false),
    filename: text(255).min(1).default("upload.zip"),
    archive: z.instanceof(ReadableStream<Uint8Array>, { error: "must be the body, sent as application/zip" }),
  }),
  output: z.object({ items: z.array(uploadResult) }),
  target: (input) => input.namespace,
  async handle({ namespace, hold, filename, archive }, { db, actor, authorize }) {
    await authorizeScope(db, authorize, namespace);
    const packed = new Blob([await readUpTo(LIMITS.uploadBytes, archive, filename)]);
    const sources = findSkills(await listZip(packed, filename), filename);

    const items: UploadResult[] = [];
    const siblings = new Map<string, string>();
    for (const source of sources) {
      try {
        const published = await execute(publishVersion, actor, { namespace, hold, source, siblings });
        siblings.set(published.skill, source.path);
        items.push(published);
      } catch (error) {
        items.push({ path: source.path === "." ? filename : source.path, error: toProblem(error).detail });
      }
    }
    return { items };
  },
});
