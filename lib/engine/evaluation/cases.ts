import { z } from "zod";

import { text } from "@/lib/engine/bundle/manifest/field-types";
import { issue } from "@/lib/platform/errors/zod-errors";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

/** The model judges the first. The others are assertions, which need no model. */
const EXPECTATION_TYPES = [
  "model",
  "contains",
  "not_contains",
  "equals",
  "regex",
  "not_regex",
  "json",
  "max_length",
] as const;
export type ExpectationType = (typeof EXPECTATION_TYPES)[number];

export const expectation = z.object({
  type: z.enum(EXPECTATION_TYPES),
  value: z.string(),
  /** Its share of the case's score, relative to the other expectations. */
  weight: z.number(),
});
export type Expectation = z.output<typeof expectation>;

export const evaluationCase = z.object({
  name: z.string(),
  prompt: z.string(),
  /** The paths, within the skill, of files that come with the prompt. */
  files: z.array(z.string()),
  /** What a good answer is like. Only the judge reads it. */
  reference: z.string(),
  expectations: z.array(expectation),
  /** The file that defines the case. Null if it was added in the console. */
  source: z.string().nullable(),
});
export type EvaluationCase = z.output<typeof evaluationCase>;

/** Accepts flags at the start, such as (?i), since many patterns are written for Python. */
export function compilePattern(pattern: string): RegExp | null {
  const [, flags = "", source] = /^(?:\(\?([ims]+)\))?([^]*)$/.exec(pattern)!;
  // Unicode mode refuses needless escapes, such as \-, which other tools allow.
  for (const mode of ["u", ""]) {
    try {
      return new RegExp(source!, flags + mode);
    } catch {
      continue;
    }
  }
  return null;
}

function findProblem({ type, value }: Expectation) {
  if (type === "json") return null;
  if (!value) return msg("field_required", "This field is required.");
  if (type === "max_length" && !/^\d{1,9}$/.test(value))
    return msg("field_not_integer", "Must be a whole number.");
  return type.endsWith("regex") && !compilePattern(value)
    ? msg("evaluation_pattern_invalid", "This is not a valid regular expression.")
    : null;
}

export const textUpTo = (max: number) => text.pipe(z.string().max(max));

export const promptInput = text.pipe(z.string().min(1).max(LIMITS.evaluationPromptLength));

export const expectationsInput = z
  .array(
    z
      .object({
        type: z.enum(EXPECTATION_TYPES),
        value: textUpTo(LIMITS.expectationLength).default(""),
        weight: z.number().positive().max(1000).default(1),
      })
      .superRefine((each, context) => {
        const problem = findProblem(each);
        if (problem) context.addIssue({ code: "custom", path: ["value"], message: issue(problem) });
      }),
  )
  .min(1)
  .max(LIMITS.expectations);

export function needsJudge({ expectations }: Pick<EvaluationCase, "expectations">): boolean {
  return expectations.some(({ type }) => type === "model");
}
