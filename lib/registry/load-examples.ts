import path from "node:path";

import { messageOf } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { findSkills } from "@/lib/bundle/find-skills";
import { listFolder } from "@/lib/bundle/folder";
import { SKILLYARD } from "@/lib/kernel/actor";
import { execute } from "@/lib/kernel/execute";

import { publishVersion } from "./publish-version";

/** Publishes the skills that ship with Skillyard. Those that are there already are left as they are. */
export async function loadExamples(): Promise<void> {
  const files = await listFolder(path.join(PACKAGE_ROOT, "skills"));
  // Some file systems call every file executable, which would make the same example look changed.
  for (const source of findSkills(
    files.map((file) => ({ ...file, executable: false })),
    "skills",
  )) {
    await execute(publishVersion, SKILLYARD, { namespace: "examples", source }).catch((error: unknown) => {
      log.warn(`The example ${source.folderName} was not loaded: ${messageOf(error)}`);
    });
  }
}
