// The Skillyard plugin's hooks and setup script, which ship in the package as they are.

import fs from "node:fs";
import path from "node:path";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { readSettings } from "@/lib/platform/settings/settings";

const FOLDER = "lib/features/agents/plugin/files";

const inPlugin = (name: string) => path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, FOLDER, name);
const read = (name: string) => fs.readFileSync(inPlugin(name), "utf8");

export const quoteForShell = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

export function hookFiles(): { path: string; content: string }[] {
  const names = ["hooks", "scripts"].flatMap((folder) =>
    fs
      .readdirSync(inPlugin(folder))
      .toSorted()
      .map((name) => `${folder}/${name}`),
  );
  return [
    ...names.map((name) => ({ path: name, content: read(name) })),
    { path: "server", content: `${readSettings().url}\n` },
  ];
}

export function setupScript(): string {
  return read("setup.sh").replace("SERVER_URL", () => quoteForShell(readSettings().url));
}
