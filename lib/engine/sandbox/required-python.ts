import { satisfies, validRange } from "@renovatebot/pep440";
import { attempt } from "es-toolkit";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { readInlineMetadata } from "@/lib/engine/bundle/manifest/packages";
import { isSnippetFile } from "@/lib/engine/bundle/manifest/snippet";
import type { CodeFile } from "@/lib/engine/packages/follow-imports";
import { msg } from "@/lib/platform/messages/message";
import { readText } from "@/lib/platform/text/text";

import { type Failure, failure } from "./failure";
import { locateInterpreter } from "./interpreters";

/** Why this machine's Python doesn't meet the `requires-python` of a script's inline metadata; null if it does. */
export async function checkRequiredPython({ path, bytes }: CodeFile): Promise<Failure | null> {
  if (languageOf(path) !== "python" || isSnippetFile(path)) return null;
  const text = readText(bytes) ?? "";
  if (!text.includes("requires-python")) return null;
  const range = attempt(() => readInlineMetadata(path, text))[1]?.["requires-python"];
  if (!range) return null;
  const { version } = await locateInterpreter("python");
  if (validRange(range) && satisfies(version, range)) return null;
  return {
    ...failure(
      "unavailable",
      msg("python_version_mismatch", "{path} requires Python {range}, but this machine has {version}.", {
        path,
        range,
        version,
      }),
    ),
    advice: msg(
      "advice_python_version",
      "Ask an admin to install a matching Python version, or ask the skill's owner to correct the script's requires-python.",
    ),
  };
}
