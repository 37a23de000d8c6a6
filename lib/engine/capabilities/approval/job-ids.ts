// A job of a Python thread makes the same UUIDs each time that its run starts, and ends each with a checksum of the
// rest (see _jobs.py). So if such an id differs from a sent one, the two calls belong to different jobs.

import { createHash } from "node:crypto";

import { UUID } from "../content/tokens";
import type { Variation } from "./match-effect";

const CHECKED_BYTES = 13;

export function isOfAnotherJob({ was, now }: Variation): boolean {
  if (was === now || !(UUID.test(now) || /^[\da-f]{32}$/i.test(now))) return false;
  const bytes = Buffer.from(now.replaceAll("-", ""), "hex");
  const checksum = createHash("sha256").update(bytes.subarray(0, CHECKED_BYTES)).digest();
  return bytes.subarray(CHECKED_BYTES).every((byte, index) => byte === checksum[index]);
}
