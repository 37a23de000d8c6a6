import type { Readable } from "node:stream";

import { contentDigest } from "@/lib/engine/bundle/content-digest";
import type { PortableSkill } from "@/lib/engine/bundle/portable";
import { sha256 } from "@/lib/platform/digest";
import { SetupError } from "@/lib/platform/errors/errors";
import { parseJson } from "@/lib/platform/json/parse-json";

import type { Api } from "../api";
import { jsonBody } from "./holdings";
import type { FileToInstall } from "./place-files";
import { type ExactVersion, isInnerPath } from "./records";

export interface Download {
  files: FileToInstall[];
  isRewritten: boolean;
}

type Line = { path: string; executable: boolean; base64: string } | { rewrite: PortableSkill | null };

const NEWLINE = 10;

/**
 * Downloads the versions in one request, and yields each in order, or null if it fails the check of its digest. Only
 * one skill is in memory at a time.
 */
export async function* downloadVersions(api: Api, versions: ExactVersion[]): AsyncGenerator<Download | null> {
  const skills = versions.map(({ skill, version }) => ({ skill, version }));
  const response = await api<Readable>("POST /installs/download", {
    body: jsonBody({ skills }),
    isDownload: true,
  });
  const parts = new Map<string, { executable: boolean; chunks: Buffer[] }>();
  let done = 0;
  for await (const line of readLines(response)) {
    if ("path" in line) {
      if (!parts.has(line.path)) parts.set(line.path, { executable: line.executable, chunks: [] });
      parts.get(line.path)!.chunks.push(Buffer.from(line.base64, "base64"));
      continue;
    }
    const files = Array.from(parts, ([path, { executable, chunks }]) => {
      const bytes = Buffer.concat(chunks.splice(0));
      return { path, executable, bytes, hash: sha256(bytes) };
    });
    parts.clear();
    const isSound =
      contentDigest(files) === versions[done++]?.digest && files.every(({ path }) => isInnerPath(path));
    if (!isSound) yield null;
    else if (!line.rewrite) yield { files, isRewritten: false };
    // Few skills need this, and it brings a YAML parser.
    else yield (await import("@/lib/engine/bundle/portable")).toPortableFiles(line.rewrite, files);
  }
  if (done < versions.length) throw brokenDownload();
}

const brokenDownload = () => new SetupError("The download broke off. It is safe to try again.");

/** `readline` would read up to 1,024 lines ahead, which may be hundreds of megabytes. */
async function* readLines(body: Readable): AsyncGenerator<Line> {
  const pending: Uint8Array[] = [];
  try {
    for await (let chunk of body as AsyncIterable<Uint8Array>) {
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
        const text = Buffer.concat([...pending.splice(0), chunk.subarray(0, end)]).toString();
        chunk = chunk.subarray(end + 1);
        yield parseJson(text) as unknown as Line;
      }
      pending.push(chunk);
    }
  } catch {
    throw brokenDownload();
  }
}
