import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** A file's text, or null where it is neither UTF-8 nor UTF-16 with a byte-order mark. */
export function decodeText(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
