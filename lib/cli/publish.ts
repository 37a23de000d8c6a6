import { openAsBlob } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";

import { Refusal, SetupError } from "@/lib/base/errors";
import { LIMITS, tooLarge } from "@/lib/base/limits";
import type { Problem } from "@/lib/base/problem";
import { readSettings } from "@/lib/base/settings";
import { INSTRUCTIONS_FILE, MANIFEST_FILE } from "@/lib/bundle/find-skills";
import { listFolder } from "@/lib/bundle/folder";
import { packSkills } from "@/lib/bundle/zip";
import type { UploadResult } from "@/lib/registry/publish-upload";

import { type OutputOptions, print } from "./output";

export interface PublishOptions extends OutputOptions {
  namespace: string;
  hold?: boolean;
}

export async function publish(
  source: string,
  { namespace, hold = false, ...output }: PublishOptions,
): Promise<void> {
  const { url, token } = readSettings();
  if (!token)
    throw new SetupError(`Set SKILLYARD_TOKEN to an API token. You can make one at ${url}/settings/tokens.`);
  const { archive, filename } = await pack(source);
  if (archive.size > LIMITS.uploadBytes) throw tooLarge(`${source}, packed,`, LIMITS.uploadBytes);

  const query = new URLSearchParams({ namespace, hold: String(hold), filename });
  const response = await fetch(`${url}/api/v1/skills?${query.toString()}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/zip" },
    body: archive,
  }).catch(() => {
    throw new SetupError(`Skillyard doesn't answer at ${url}. Start it, or set SKILLYARD_URL.`);
  });
  const answer = (await response.json().catch(() => {
    throw new SetupError(
      `What answers at ${url} is not Skillyard (status ${response.status}). Check SKILLYARD_URL.`,
    );
  })) as { items: UploadResult[] } | Problem;

  const results = "items" in answer ? answer.items : [{ path: source, error: answer.detail }];
  print(output, results, results.map(describe).join("\n"));
  if (results.some((result) => "error" in result)) process.exitCode = 1;
}

async function pack(source: string): Promise<{ archive: Blob; filename: string }> {
  const stats = await fs.stat(source).catch(() => {
    throw new Refusal("not_found", `There is no folder or file at ${source}.`);
  });
  const filename = path.basename(path.resolve(source));
  if (stats.isDirectory()) return { archive: await packSkills(await listFolder(source), filename), filename };
  // Naming a skill's own file means the skill.
  if (INSTRUCTIONS_FILE.test(filename) || MANIFEST_FILE.test(filename)) return pack(path.dirname(source));
  return { archive: await openAsBlob(source), filename };
}

function describe(result: UploadResult): string {
  const [status, what] =
    "error" in result
      ? ["refused", `${result.path}: ${result.error}`]
      : [result.status.replace("_", " "), `${result.skill}@${result.version}`];
  return `${status.padEnd(10)} ${what}`;
}
