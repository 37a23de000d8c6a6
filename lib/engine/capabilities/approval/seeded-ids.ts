// An approved run makes the same UUIDs each time that it starts, and ends each with a checksum of the rest. So if such
// an id differs from a sent one, the two calls are different calls, however alike they are otherwise.

import { createHash } from "node:crypto";

import { UUID } from "../content/tokens";
import type { Variation } from "./match-effect";

const CHECKED_BYTES = 13;

export function isAnotherSeededId({ was, now }: Variation): boolean {
  if (was === now || !(UUID.test(now) || /^[\da-f]{32}$/i.test(now))) return false;
  const bytes = Buffer.from(now.replaceAll("-", ""), "hex");
  const checksum = createHash("sha256").update(bytes.subarray(0, CHECKED_BYTES)).digest();
  return bytes.subarray(CHECKED_BYTES).every((byte, index) => byte === checksum[index]);
}
