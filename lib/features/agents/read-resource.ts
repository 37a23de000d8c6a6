import { openBlob } from "@/lib/features/registry/shared/blobs";
import { Download, download, streamOf } from "@/lib/platform/files/download";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { findEntry, skillLocation } from "./internal/resources";

export const readResource = defineQuery({
  name: "resources.read",
  summary: "Download a file of a skill that is listed for MCP's skills extension.",
  route: "GET /resources/file",
  permission: "skills.read",
  input: skillLocation.extend({ path: text(1024) }),
  output: download,
  async handle({ namespace, name, path }, { db, authorize, person }) {
    const skill = await findEntry(db, person, namespace, name);
    const file = skill?.files.find((each) => each.path === path);
    await authorize(file ? { namespace } : null, path);
    return new Download(
      path,
      path === "SKILL.md" ? streamOf(skill!.skillMd) : await openBlob(db, file!.hash),
    );
  },
});
