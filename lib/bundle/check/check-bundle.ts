import { setImmediate as yieldToOthers } from "node:timers/promises";

import { groupBy } from "@/lib/base/groups";
import { readGoldenCases } from "@/lib/bundle/golden-cases";
import type { Bundle } from "@/lib/bundle/read-bundle";

import { checkCapabilities } from "./capabilities";
import { scanCommands, scanWhatAgentsRun } from "./commands";
import { checkDependencies } from "./dependencies";
import { checkDescription } from "./description";
import { checkFiles } from "./files";
import { checkFormat } from "./format";
import { scanForHiddenText } from "./hidden-text";
import { scanForKeys } from "./keys";
import { checkParameters } from "./parameters";
import type { Observation } from "./rules";
import { checkSockets } from "./sockets";
import { placeOf, textFilesOf } from "./text-file";

const MAX_FOR_A_RULE = 20;
const LONG_TEXT = 100_000;

/** Every rule, on one skill. It needs no network and runs none of the skill's code. */
export async function checkBundle(bundle: Bundle): Promise<Observation[]> {
  const texts = textFilesOf(bundle);
  const { skillMd } = bundle.written;
  const { flaw } = bundle.manifest.needs;
  const found = [
    checkFormat(bundle),
    checkDescription(bundle),
    checkParameters(bundle),
    checkFiles(bundle, texts),
    checkDependencies(texts),
    checkCapabilities(texts, bundle.manifest.grants.capabilities),
    checkSockets(texts),
    readGoldenCases(bundle.files).problems.map((problem) => ({
      ...problem,
      rule: "golden-unreadable" as const,
      line: null,
    })),
    flaw
      ? [{ rule: "cannot-run" as const, file: placeOf(bundle, "executor").file, line: null, message: flaw }]
      : [],
    skillMd ? scanWhatAgentsRun(skillMd) : [],
  ];
  for (const [index, file] of texts.entries()) {
    found.push(await scanForKeys(file), scanForHiddenText(file), scanCommands(file));
    if (index % 10 === 0 || file.text.length > LONG_TEXT) await yieldToOthers();
  }
  return [...groupBy(found.flat(), ({ rule }) => rule).values()].flatMap((group) =>
    group.slice(0, MAX_FOR_A_RULE),
  );
}
