import { z } from "zod";

import { openBlob } from "@/lib/features/registry/shared/blobs";
import { Refusal } from "@/lib/platform/errors/errors";
import { Download, download } from "@/lib/platform/files/download";
import { text } from "@/lib/platform/kernel/inputs";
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
    const archive = await openBlob(db, (await ensureArchives(db, [version])).get(version.id)!);
    return new Download(`${name}.zip`, archive, "application/zip");
  },
});
