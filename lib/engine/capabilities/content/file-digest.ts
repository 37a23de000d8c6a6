// A spreadsheet, archive or PDF records when it was made, so the same report never has the same bytes twice.

import { createHash } from "node:crypto";

import { sha256 } from "@/lib/platform/digest";

import { type Period, WRITTEN_TIME, zoneOffsetIn } from "./times";
import { unpackFile } from "./unpack-file";

const TIMES = new RegExp(String.raw`(?<!\d)${WRITTEN_TIME}`, "g");
const PDF_ID = /\/ID\s*\[\s*<[\da-f]*>\s*<[\da-f]*>\s*\]/gi;

/** A digest of a file's content, without the times that the run took from its clock. */
export async function fileDigest(file: Uint8Array, periods: Period[]): Promise<string> {
  const hash = createHash("sha256");
  for (const [name, content] of await unpackFile(file))
    hash.update(JSON.stringify([name, sha256(withoutCurrentTimes(content.toString("latin1"), periods))]));
  return hash.digest("hex");
}

function withoutCurrentTimes(text: string, periods: Period[]): string {
  const isPdf = text.startsWith("%PDF-");
  return (isPdf ? text.replace(PDF_ID, "") : text).replace(TIMES, (time: string, ...groups: unknown[]) => {
    const offset = groups.at(-2) as number;
    // Digits alone could be an account's number, except after the D: that starts a PDF's date.
    const isTime = /\D/.test(time) || (isPdf && text.startsWith("D:", offset - 2));
    const zone = isTime ? zoneOffsetIn(time, periods) : null;
    // In another zone, a time on the hour is more likely data than the clock.
    return zone === 0 || (zone !== null && !/:00(?::00(?:\.0+)?)?$/.test(time)) ? "(now)" : time;
  });
}
