import { z } from "zod";

import { storeBlobs } from "@/lib/features/registry/shared/blobs";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Content, inMemory } from "@/lib/platform/files/content";
import { entryObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { linkEnded, loadLinkHolder } from "./internal/link-holder";
import { unpackFolder } from "./internal/unpack-folder";
import { authorizeUpload, checkRoomForUploads, inMinutes } from "./internal/upload-rules";
import { isFolderName } from "./shared/uploaded-folders";

/** Reads the request's body, or refuses one past the limit on a run's files. */
type ReadBody = () => Promise<Content>;

export const receiveUpload = defineMutation({
  name: "uploads.receive",
  summary: "Store the file that is sent to an upload link.",
  permission: "runs.start",
  input: z.object({ id, read: z.custom<ReadBody>((read) => typeof read === "function") }),
  output: z.object({ name: z.string(), size: z.number(), sha256: z.string() }),
  async prepare({ id, read }, context) {
    await authorizeUpload(context);
    const { name } = await findUnused(context.db, id, context.person);
    const sent = await read();
    if (!isFolderName(name)) return { content: sent, size: sent.size };
    const { bytes, size } = await unpackFolder(sent, name);
    return { content: inMemory(bytes), size };
  },
  async handle({ id }, { tx, person, prepared: { content, size } }) {
    const { hash } = content;
    // Under this lock, only one of two uploads finds the link unused.
    await checkRoomForUploads(tx, person, { bytes: content.size });
    const { name, tokenId } = await findUnused(tx, id, person);
    // A large file can take minutes to arrive, and the token may have ended meanwhile.
    if (entryObstacle(await loadLinkHolder(tx, tokenId), { permission: "runs.start" })) throw linkEnded();
    await storeBlobs(tx, new Map([[hash, content]]));
    const expiresAt = inMinutes(LIMITS.keptUploadMinutes);
    const { count } = await tx.upload.updateMany({
      where: { id },
      data: { size: content.size, hash, expiresAt },
    });
    if (count === 0) throw linkEnded();
    return { result: { name, size, sha256: hash }, audit: { after: { size, sha256: hash } } };
  },
});

async function findUnused(db: Db, id: string, { token }: Person) {
  const upload = await db.upload.findUnique({ where: { id, expiresAt: { gt: new Date() } } });
  if (!upload || upload.tokenId !== token?.id) throw linkEnded();
  if (upload.hash)
    throw new Refusal(
      "conflict",
      msg("upload_link_used", "This link has already been used. Request a new link for each upload."),
    );
  return upload;
}
