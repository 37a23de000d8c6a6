// An interpreter runs any file that it is given, even one that the scan and the viewer treat as an image.

import { msg } from "@/lib/platform/messages/message";

import { baseName } from "../upload/paths";
import type { Finding } from "./finding";
import { findMatches, codeExcerpt, type TextFile } from "./text-file";

const RUN_FILE =
  /(?<![\w.-])(?:(?:ba|z|da)?sh|source|python3?|node|perl|ruby) (?:-[a-z]{1,4} ){0,3}(?:< ?)?["']?([^\s`;|&()，。]{0,200}[\p{L}\p{N}])/gu;

/** The commands that hand one of the skill's binary files to an interpreter. */
export function checkBinaryCode(texts: TextFile[], binaries: { path: string; hash: string }[]): Finding[] {
  if (binaries.length === 0) return [];
  const byName = new Map(binaries.map((file) => [baseName(file.path), file]));
  return texts.flatMap((file) =>
    findMatches(file, RUN_FILE, ([command, path]) => {
      const binary = byName.get(baseName(path!));
      if (!binary) return null;
      return [
        "unreadable-code",
        msg("finding_binary_code", '"{code}" runs {path}, which is not a text file.', {
          code: codeExcerpt(command),
          path: binary.path,
        }),
        binary.hash,
      ];
    }),
  );
}
