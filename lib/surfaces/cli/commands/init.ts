import fs from "node:fs/promises";
import path from "node:path";

import { slugify } from "@/lib/engine/bundle/naming/slug";
import { scaffold, type ScaffoldKind } from "@/lib/engine/bundle/scaffold";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";

import { print } from "../output";
import { refuse } from "../wording";

export async function init(folder = ".", { kind }: { kind: ScaffoldKind }): Promise<void> {
  const title = path.basename(path.resolve(folder));
  const slug = slugify(title);
  if (!slug) throw refuse("invalid_input", "The folder's name needs a letter or a digit.");
  const files = scaffold(slug, title, kind);

  const present = await fs.readdir(folder).catch(() => []);
  const taken = present.find(
    (name) => isSkillFile(name) || Object.keys(files).some((file) => file.split("/")[0] === name),
  );
  if (taken)
    throw refuse(
      "conflict",
      `${path.join(folder, taken)} exists, so nothing was written. Name another folder.`,
    );
  for (const [file, text] of Object.entries(files)) {
    await fs.mkdir(path.dirname(path.join(folder, file)), { recursive: true });
    await fs.writeFile(path.join(folder, file), text, { flag: "wx" });
  }
  const made = Object.keys(files);
  print(
    { path: folder, slug, files: made },
    `Created ${made.join(", ")} in ${folder}.\nEdit this sample, then run skillyard check, test and publish on the folder.`,
  );
}
