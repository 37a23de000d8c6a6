import path from "node:path";

import { findSkills } from "@/lib/engine/bundle/upload/find-skills";
import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { database } from "@/lib/platform/database/database";
import { readInstanceValue, saveInstanceValue } from "@/lib/platform/database/instance-values";
import { digestOf, sha256 } from "@/lib/platform/digest";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { log } from "@/lib/platform/log";
import { inEnglish } from "@/lib/platform/messages/translator";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import { publishAll } from "./publish-all";

const DIGEST_KEY = "examples loaded";

/** Publishes the skills that ship with Skillyard. Those that are there already are left as they are. */
export async function loadExamples(): Promise<void> {
  const listed = await listFolder(path.join(PACKAGE_ROOT, "skills"));
  // Skipped if the files are unchanged, because checking them again would slow down every start.
  const digest = digestOf(
    await Promise.all(listed.map(async (file) => [file.path, await file.read().then(sha256, String)])),
  );
  if ((await readInstanceValue(database(), DIGEST_KEY)) === digest) return;
  // Some file systems call every file executable, which would make the same example look changed.
  const sources = await findSkills(
    listed.map((file) => ({ ...file, executable: false })),
    "skills",
  );
  const results = await publishAll(sources, {
    actor: SKILLYARD,
    name: "skills",
    namespace: "examples",
  });
  const refused = results.filter((result) => "error" in result);
  for (const { path, error } of refused) log.warn(`The example ${path} was not loaded: ${inEnglish(error)}`);
  if (refused.length === 0) await saveInstanceValue(database(), DIGEST_KEY, digest);
}
