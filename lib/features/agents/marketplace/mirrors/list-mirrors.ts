import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/platform/kernel/paging";

import { listWithheld } from "./internal/mirrored-collections";
import { listedMirror, toMirrorView } from "./shared/mirror-view";

export const listMirrors = defineQuery({
  name: "mirrors.list",
  summary: "List the marketplace's mirrors, with how each one's last push went.",
  route: "GET /mirrors",
  permission: "settings.manage",
  input: z.object(byOffset),
  output: pageOf(listedMirror),
  async handle(paging, { db, authorizeNamespace }) {
    await authorizeNamespace(null);
    const mirrors = await db.mirror.findMany({ orderBy: [{ url: "asc" }, { branch: "asc" }] });
    const items = [];
    for (const mirror of mirrors)
      items.push({ ...toMirrorView(mirror), withheld: await listWithheld(db, mirror) });
    return sliceToPage(items, paging);
  },
});
