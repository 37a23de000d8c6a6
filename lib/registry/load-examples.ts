import path from "node:path";

import { log } from "@/lib/base/log";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { findSkills } from "@/lib/bundle/upload/find-skills";
import { listFolder } from "@/lib/bundle/upload/folder";
import { SKILLYARD } from "@/lib/kernel/actor";

import { publishAll } from "./publish-all";

/** Publishes the skills that ship with Skillyard. Those that are there already are left as they are. */
export async function loadExamples(): Promise<void> {
  const listed = await listFolder(path.join(PACKAGE_ROOT, "skills"));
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
  for (const result of results)
    if ("error" in result) log.warn(`The example ${result.path} was not loaded: ${result.error}`);
}
