import { z } from "zod";

import { parseJsonAnswer } from "@/lib/engine/model/model";
import { msg } from "@/lib/platform/messages/message";
import { storedMessage } from "@/lib/platform/messages/stored";
import { isTimeout, runWithTimeout } from "@/lib/platform/timeout";

import { compilePattern, type Expectation } from "./cases";

export const judgement = z.object({
  /** Null if the expectation could not be judged, which counts neither for nor against the skill. */
  passed: z.boolean().nullable(),
  reason: storedMessage.nullable(),
});
export type Judgement = z.output<typeof judgement>;

/** Ignores case, and the width of letters and punctuation. */
const fold = (text: string) => text.normalize("NFKC").toLowerCase().trim();

export function checkAssertion({ type, value }: Expectation, answer: string): Judgement {
  const matches = () => runWithTimeout(() => compilePattern(value)!.test(answer));
  const passes = () => {
    switch (type) {
      case "contains":
        return fold(answer).includes(fold(value));
      case "not_contains":
        return !fold(answer).includes(fold(value));
      case "equals":
        return fold(answer) === fold(value);
      case "regex":
        return matches();
      case "not_regex":
        return !matches();
      case "json":
        return parseJsonAnswer(answer) !== undefined;
      case "max_length":
        return Array.from(answer.trim()).length <= Number(value);
      case "model":
        return null;
    }
  };
  try {
    return { passed: passes(), reason: null };
  } catch (error) {
    // A pattern that backtracks may also overflow its stack, or be too large to compile.
    if (!isTimeout(error) && !(error instanceof RangeError || error instanceof SyntaxError)) throw error;
    return {
      passed: null,
      reason: msg(
        "evaluation_pattern_slow",
        "The regular expression took too long on this answer. Simplify it.",
      ),
    };
  }
}
