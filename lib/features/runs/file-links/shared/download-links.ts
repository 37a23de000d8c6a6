// A download link is signed and not stored, so that reading a run writes nothing.

import { createHmac, timingSafeEqual } from "node:crypto";

import { database, databasePool } from "@/lib/platform/database/database";
import { deriveKey } from "@/lib/platform/encryption/encryption";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";
import { readSettings } from "@/lib/platform/settings/settings";

import { linkEnded, loadLinkHolder } from "../internal/link-holder";

export const DOWNLOAD_PATH = "/api/v1/downloads/";

/** Expiry is rounded up to this, so that the parts of a long answer hold the same links. */
const STEP_MINUTES = 5;
/** The length of our other secrets, which `redactValues` removes from error messages. */
const SIGNATURE_LENGTH = 40;
const LINK = /^((run_\w+)\.(\d+)\.(tok_\w+)\.(\d+))\.([\da-f]{40})$/;

/** Loading the key takes a lock, which someone with no valid link must not be able to take again and again. */
const keys = new WeakMap<object, Buffer>();

async function sign(subject: string): Promise<string> {
  const pool = databasePool();
  if (!keys.has(pool)) keys.set(pool, await deriveKey("download links"));
  return createHmac("sha256", keys.get(pool)!).update(subject).digest("hex").slice(0, SIGNATURE_LENGTH);
}

const minutesNow = () => Date.now() / 60_000;

/** `url` is the file's address in the API. Only call this for a file that the token has just been shown. */
export async function createDownloadLink(tokenId: string, url: string): Promise<string> {
  const [, runId, number] = /\/runs\/(\w+)\/files\/(\d+)$/.exec(url)!;
  const expiry = Math.ceil(minutesNow() / STEP_MINUTES) * STEP_MINUTES + LIMITS.fileLinkMinutes;
  const subject = [runId, number, tokenId, expiry].join(".");
  return `${readSettings().url}${DOWNLOAD_PATH}${subject}.${await sign(subject)}`;
}

/** Returns whom the link acts as, and the input for `getRunFile`, which checks that they may still read the file. */
export async function openDownloadLink(
  secret: string,
): Promise<{ holder: Person; file: { id: string; number: string } }> {
  const [, subject, id = "", number = "", tokenId = "", expiry, signature = ""] = LINK.exec(secret) ?? [];
  const isValid =
    subject &&
    Number(expiry) > minutesNow() &&
    timingSafeEqual(Buffer.from(signature), Buffer.from(await sign(subject)));
  if (!isValid) throw linkEnded();
  return { holder: await loadLinkHolder(database(), tokenId), file: { id, number } };
}
