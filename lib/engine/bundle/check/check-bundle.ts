import { setImmediate as yieldToOthers } from "node:timers/promises";

import { readEvaluationCases } from "@/lib/engine/evaluation/read-cases";
import { sha256 } from "@/lib/platform/digest";
import { groupBy } from "@/lib/platform/group-by";
import { withoutWording } from "@/lib/platform/messages/stored";

import { readFileText, withUnixLineEnds } from "../file-text";
import { readGoldenCases } from "../golden-cases";
import type { Bundle } from "../read-bundle";
import { checkAgentExecution } from "./agent-execution";
import { checkBinaryCode } from "./binary-code";
import { checkCapabilities } from "./capabilities";
import { scanCommands } from "./commands";
import { checkDependencies } from "./dependencies";
import { checkDescription } from "./description";
import { checkFiles, TEST_FILE } from "./files";
import type { Finding } from "./finding";
import { checkFormat } from "./format";
import { scanForHiddenText } from "./hidden-text";
import { scanInstructions } from "./instructions";
import { scanForKeys } from "./keys";
import { checkLocks } from "./locks";
import { scanOutsideImports } from "./outside-imports";
import { checkParameters } from "./parameters";
import { checkReferences } from "./references";
import { RULES } from "./rules";
import { checkSockets } from "./sockets";
import { isCode, locateField, report, type TextFile, wholeFile } from "./text-file";

const MAX_FINDINGS_PER_RULE = 20;
const LONG_TEXT = 100_000;

/** Runs every rule on one skill, without using the network or running the skill's code. */
export async function checkBundle(bundle: Bundle): Promise<Finding[]> {
  const { texts, unreadable } = readTexts(bundle);
  const code = texts.filter((file) => isCode(file) && !TEST_FILE.test(file.path));
  const outside = code.flatMap(scanOutsideImports);
  const found = [
    unreadable,
    checkFormat(bundle),
    checkDescription(bundle),
    checkParameters(bundle),
    checkReferences(bundle, texts),
    outside,
    checkFiles(bundle, code, texts),
    checkDependencies(code, texts, new Set(outside.map(({ file }) => file))),
    checkLocks(bundle),
    checkCapabilities(code, bundle.manifest.grants.capabilities),
    checkSockets(code),
    readGoldenCases(bundle.files).problems.flatMap(({ file, message }) =>
      report("golden-unreadable", wholeFile(file), message),
    ),
    readEvaluationCases(bundle.files).problems.flatMap(({ file, message }) =>
      report("evaluation-unreadable", wholeFile(file), message),
    ),
    report("cannot-run", wholeFile(locateField(bundle, "executor").file), bundle.manifest.needs.flaw),
    checkAgentExecution(bundle, texts),
  ];
  for (const [index, file] of texts.entries()) {
    found.push(await scanForKeys(file), scanForHiddenText(file), scanCommands(file), scanInstructions(file));
    if (index % 10 === 0 || file.text.length > LONG_TEXT) await yieldToOthers();
  }
  return [...groupBy(found.flat(), ({ rule }) => rule).values()].flatMap((group) => {
    // Merge duplicates: a command that runs on loading is also found by the scan of prose.
    const repeats = [
      ...groupBy(group, ({ file, line, message }) =>
        JSON.stringify([file, line, withoutWording(message)]),
      ).values(),
    ];
    // The last finding's fingerprint covers all the hidden ones, so accepting it can't accept a new one unseen.
    const rest = repeats.splice(MAX_FINDINGS_PER_RULE - 1).flat();
    return [...repeats, ...(rest.length > 0 ? [rest] : [])].map(withFingerprint);
  });
}

function readTexts({ files }: Bundle): { texts: TextFile[]; unreadable: Finding[] } {
  const texts: TextFile[] = [];
  const unreadable: Finding[] = [];
  const binaries: Bundle["files"] = [];
  for (const file of files) {
    const { kind, text, encodingProblem: message } = readFileText(file);
    // A shell ignores NUL bytes, so remove them, or they could hide a command from the scan.
    if (text !== null)
      texts.push({ path: file.path, kind, text: withUnixLineEnds(text.replaceAll("\0", ""), kind) });
    if (message)
      unreadable.push({ rule: "unreadable-code", file: file.path, line: null, message, evidence: file.hash });
    else if (text === null) binaries.push(file);
  }
  return { texts, unreadable: [...unreadable, ...checkBinaryCode(texts, binaries)] };
}

/** The first finding, with a fingerprint that covers them all. Line numbers and wording are not part of the fingerprint. */
function withFingerprint(findings: Finding[]): Finding {
  const { evidence: _, ...first } = findings[0]!;
  if (RULES[first.rule].severity === "advice") return first;
  const parts = findings.map(({ file, message, evidence }) => [
    file,
    sha256(evidence ?? JSON.stringify(withoutWording(message))),
  ]);
  return { ...first, fingerprint: sha256(JSON.stringify([first.rule, parts])) };
}
