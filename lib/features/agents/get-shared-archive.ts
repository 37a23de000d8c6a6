import { z } from "zod";

import { readBlob } from "@/lib/features/registry/shared/stored-files";
import { Refusal } from "@/lib/platform/errors/errors";
import { download, text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { unsafeFindInstallable } from "./internal/installable";
import { ensureArchives, findValidShareLink, sharedSkillsFilter } from "./internal/share-links";

export const getSharedArchive = defineQuery({
  name: "shareLinks.getArchive",
  summary: "Download one of a share link's skills.",
  permission: "anyone",
  input: z.object({ secret: text(100), name: text(64) }),
  output: download,
  async handle({ secret, name }, { db }) {
    const link = await findValidShareLink(db, secret);
    const version = await unsafeFindInstallable(db, link.namespace, name, sharedSkillsFilter(link));
    if (!version)
      throw new Refusal(
        "not_found",
        msg("share_link_lacks_skill", "This share link doesn't include {name}.", { name }),
      );
    const bytes = await readBlob(db, (await ensureArchives(db, [version])).get(version.id)!);
    return new File([bytes as Uint8Array<ArrayBuffer>], `${name}.zip`, { type: "application/zip" });
  },
});
