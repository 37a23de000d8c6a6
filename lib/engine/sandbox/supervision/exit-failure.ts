// Finds why a script failed from its exit code and the end of its output, which is all that a script reports.

import os from "node:os";

import { msg } from "@/lib/platform/messages/message";

import { type Failure, failure, type FailureCause } from "../failure";
import { fileTooLarge } from "./disk-use";

const CAUSE_BY_EXIT_CODE: Record<number, FailureCause> = { 126: "bug", 127: "missing_program" };
/** A shell's exit code when a program was killed for exceeding the file size limit. */
const FILE_TOO_LARGE = 128 + os.constants.signals.SIGXFSZ;

const MISSING_PACKAGE = /^ModuleNotFoundError: |: No module named |\bCannot find (module|package) '/m;
/** A script that checks for its packages ends with install instructions. Only the last line counts: earlier, it is a tip. */
const HOW_TO_INSTALL = /\b(pip3?|npm) install\b/;
const SHELL_SYNTAX_ERROR = /: line \d+: (syntax error(:| near) unexpected|unexpected EOF)/;

export function exitFailure(exitCode: number, outputTail: string): Failure {
  if (exitCode === FILE_TOO_LARGE) return fileTooLarge();
  const cause = CAUSE_BY_EXIT_CODE[exitCode] ?? causeIn(outputTail);
  return failure(
    "skill_error",
    msg("skill_exit_code", "The skill exited with code {code}.", { code: exitCode }),
    cause,
  );
}

function causeIn(outputTail: string): FailureCause | undefined {
  const lastLine = outputTail.trimEnd().split("\n").at(-1)!;
  if (MISSING_PACKAGE.test(outputTail) || HOW_TO_INSTALL.test(lastLine)) return "missing_package";
  return SHELL_SYNTAX_ERROR.test(outputTail) ? "bug" : undefined;
}
