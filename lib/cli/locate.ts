import fs from "node:fs/promises";
import path from "node:path";

import { Refusal } from "@/lib/base/errors";
import { isSkillFile } from "@/lib/bundle/upload/listing";

/** What a path on the command line is. Naming a skill's own file means the skill. */
export async function locate(given: string): Promise<{ location: string; name: string; isFolder: boolean }> {
  const stats = await fs.stat(given).catch(() => {
    throw new Refusal("not_found", `There is no folder or file at ${given}.`);
  });
  const location = path.resolve(given);
  const name = path.basename(location);
  if (!stats.isDirectory() && isSkillFile(name)) return locate(path.dirname(location));
  return { location, name, isFolder: stats.isDirectory() };
}
