import fs from "node:fs/promises";
import path from "node:path";

import { isClutter, type SourceFile } from "./source-file";

/** Lists a folder's files under the folder's own name, as they would be in a zip of it. */
export async function listFolder(
  folder: string,
  prefix = path.basename(path.resolve(folder)),
): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const name of await fs.readdir(folder)) {
    if (isClutter(name)) continue;
    const location = path.join(folder, name);
    const stats = await fs.lstat(location);
    const file = { path: `${prefix}/${name}`, size: stats.size, executable: (stats.mode & 0o100) !== 0 };
    if (stats.isDirectory()) for (const child of await listFolder(location, file.path)) files.push(child);
    if (stats.isFile()) files.push({ ...file, read: () => fs.readFile(location) });
    if (stats.isSymbolicLink())
      files.push({ ...file, link: true, read: () => fs.readlink(location, "buffer") });
  }
  return files;
}
