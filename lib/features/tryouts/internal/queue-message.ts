import { sumBy } from "es-toolkit";
import { z } from "zod";

import { receiveFiles } from "@/lib/engine/bundle/input/receive-files";
import { tooManyFiles } from "@/lib/engine/bundle/upload/listing";
import { NO_MODEL } from "@/lib/engine/model/model";
import { budgetObstacle } from "@/lib/features/insights/costs/shared/budget";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import type { Person } from "@/lib/platform/kernel/actor";
import { checkRunsAreOpen } from "@/lib/platform/kernel/closed";
import { text } from "@/lib/platform/kernel/inputs";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { IS_ACTIVE } from "../shared/end-messages";
import { TRYOUT_FULL } from "../shared/stop-reasons";
import type { NamedFile } from "./working-files";

export const messageFields = {
  prompt: text(LIMITS.tryPromptLength).min(1),
  files: z
    .array(z.strictObject({ name: z.string(), base64: z.string() }))
    .max(LIMITS.tryFiles)
    .default([])
    .describe("The model can read these, and scripts get them"),
};

const FILES_SCHEMA = { properties: { files: { items: { format: "file" } } } };

/** Checks names and content as a run does. Of two files with one name, the later is kept. */
export function decodeFiles(files: z.output<typeof messageFields.files>): NamedFile[] {
  const received = receiveFiles(FILES_SCHEMA, { files }, () => {});
  const hashes = new Map(Array.from(received.files.values(), ({ name, sha256 }) => [name, sha256]));
  return Array.from(hashes, ([name, hash]) => ({ name, bytes: received.contents.get(hash)! }));
}

/** Why no try in this namespace can call the model now; null if one can. */
export async function modelObstacle(db: Db, namespace: string): Promise<Refusal | null> {
  const reason = readSettings().model ? await budgetObstacle(db, namespace) : NO_MODEL;
  return reason && new Refusal("unavailable", reason);
}

/** Adds a prompt for a worker to answer. The person's tries must be locked. */
export async function queueMessage(
  tx: Db,
  person: Person,
  { id: tryoutId, namespace }: { id: string; namespace: string },
  { prompt, files }: { prompt: string; files: NamedFile[] },
): Promise<void> {
  await checkRunsAreOpen(tx);
  const position = await tx.tryoutMessage.count({ where: { tryoutId } });
  const obstacle =
    (await modelObstacle(tx, namespace)) ??
    (position >= LIMITS.tryMessages ? new Refusal("conflict", TRYOUT_FULL) : null) ??
    (await busyObstacle(tx, person, tryoutId)) ??
    (await filesObstacle(tx, tryoutId, files));
  if (obstacle) throw obstacle;
  const id = newId("msg");
  await tx.tryoutMessage.create({
    data: { id, tryoutId, position, prompt, tokenId: person.token?.id, client: person.client },
    select: { id: true },
  });
  await storeFiles(tx, id, files, false);
  await tx.tryout.update({ where: { id: tryoutId }, data: { updatedAt: new Date() } });
}

export async function storeFiles(tx: Db, messageId: string, files: NamedFile[], isWritten: boolean) {
  for (const { name, bytes } of files) {
    const data = { messageId, isWritten, name, size: bytes.length, bytes: bytes as Uint8Array<ArrayBuffer> };
    await tx.tryoutFile.create({ data, select: { id: true } });
  }
}

async function busyObstacle(tx: Db, person: Person, tryoutId: string): Promise<Refusal | null> {
  const active = await tx.tryoutMessage.findMany({
    where: { ...IS_ACTIVE, tryout: { makerId: person.id } },
    select: { tryoutId: true },
  });
  if (active.some((message) => message.tryoutId === tryoutId))
    return new Refusal(
      "conflict",
      msg("try_still_answering", "The model is still answering. Wait for it, or stop it first."),
    );
  if (active.length < LIMITS.triesAtOnce) return null;
  return new Refusal(
    "rate_limited",
    msg("too_many_tries", "You can have {max} tries in progress at once. Wait for one to end, or stop it.", {
      max: LIMITS.triesAtOnce,
    }),
  );
}

/** The limits hold for the working folder, where a new file replaces an older one of its name. */
async function filesObstacle(tx: Db, tryoutId: string, added: NamedFile[]): Promise<Refusal | null> {
  const stored = await tx.tryoutFile.findMany({
    where: { message: { tryoutId } },
    select: { name: true, size: true },
    orderBy: { id: "asc" },
  });
  const sizes = new Map(stored.map(({ name, size }) => [name, size]));
  for (const { name, bytes } of added) sizes.set(name, bytes.length);
  if (sizes.size > LIMITS.tryFiles) return tooManyFiles("input", LIMITS.tryFiles);
  return sumBy([...sizes.values()], Number) > LIMITS.tryFileBytes
    ? tooLarge("files", LIMITS.tryFileBytes)
    : null;
}
