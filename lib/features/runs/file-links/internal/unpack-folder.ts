import { listArchive } from "@/lib/engine/bundle/upload/archive";
import { tooManyFiles } from "@/lib/engine/bundle/upload/listing";
import { Refusal } from "@/lib/platform/errors/errors";
import { chunksOf, type Content } from "@/lib/platform/files/content";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { withTempFolder } from "@/lib/platform/temp-folder";

import type { FolderListing } from "../shared/uploaded-folders";

/** Turns the archive that was sent to a folder's link into what is stored. `size` is the sum of its files. */
export function unpackFolder(
  archive: Content,
  name: string,
): Promise<{ bytes: Uint8Array<ArrayBuffer>; size: number }> {
  return withTempFolder(async (scratch) => {
    const handle = await scratch.open("upload", "a+");
    for (const chunk of chunksOf(archive)) await handle.appendFile(chunk);
    const files = await listArchive(handle, name, scratch);
    const size = files.reduce((sum, file) => sum + file.size, 0);
    if (files.length === 0)
      throw new Refusal("invalid_input", msg("upload_folder_empty", "The folder has no files."));
    if (files.length > LIMITS.runFiles) throw tooManyFiles("folder", LIMITS.runFiles);
    if (size > LIMITS.runInputFileBytes) throw tooLarge("folder", LIMITS.runInputFileBytes);
    const listing: FolderListing = [];
    for (const { path, link, read } of files) {
      if (link)
        throw new Refusal(
          "invalid_input",
          msg(
            "upload_symbolic_link",
            "{path} is a symbolic link, which is not supported. Replace it with a copy of the file.",
            { path },
          ),
        );
      listing.push({ name: path, base64: Buffer.from(await read()).toString("base64") });
    }
    return { bytes: Buffer.from(JSON.stringify(listing)), size };
  });
}
