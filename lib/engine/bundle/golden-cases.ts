import { z } from "zod";

import { fieldsMessage } from "@/lib/platform/errors/errors";
import { fieldErrors, issue, plainMessages } from "@/lib/platform/errors/zod-errors";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";
import { lineAt, readText } from "@/lib/platform/text/text";

import { notUtf8 } from "./invalid-skill";
import { parseLenientJson } from "./lenient-json";
import { requiredFlag, text } from "./manifest/field-types";
import { TOO_DEEP } from "./yaml/parse-yaml";

/** Requests that should, or should not, reach a skill, as `versions.golden_cases` stores them. */
export const storedGoldenCases = z.array(z.object({ query: z.string(), shouldTrigger: z.boolean() }));
export type GoldenCase = z.output<typeof storedGoldenCases>[number];

const EVALS_FILE = /^evals\/.+\.json$/i;

const cases = z
  .array(
    z.object({
      query: text.pipe(z.string().min(1).max(LIMITS.requestLength)),
      should_trigger: requiredFlag,
    }),
  )
  .max(
    LIMITS.goldenCases,
    issue(
      msg("golden_file_too_long", "A file can have at most {max} golden cases.", { max: LIMITS.goldenCases }),
    ),
  );

/** Reads evals/. Other tools keep other kinds of eval there, so a file without `should_trigger` is skipped. */
export function readGoldenCases(files: { path: string; bytes: Uint8Array }[]): {
  cases: GoldenCase[];
  problems: { file: string; message: Message }[];
} {
  const found = new Map<string, GoldenCase>();
  const problems = files.flatMap(({ path, bytes }) => {
    if (!EVALS_FILE.test(path) || bytes.length > LIMITS.manifestBytes) return [];
    const source = readText(bytes)?.replace(/"should[-_]?trigger"(?=\s*:)/gi, '"should_trigger"') ?? null;
    if (source === null) return { file: path, message: notUtf8(path) };
    if (!source.includes("should_trigger")) return [];
    const { value: json, error } = parseLenientJson(source);
    if (error === "too deep") return { file: path, message: TOO_DEEP };
    if (error)
      return {
        file: path,
        message: msg("golden_invalid_json", "The JSON on line {line} is not valid.", {
          line: lineAt(source, error.offset),
        }),
      };
    // The list may be inside a field, as in {"skill": "a", "cases": [...]}.
    const parsed = cases.safeParse(
      Array.isArray(json) ? json : Object.values(json ?? {}).find(Array.isArray),
      { error: plainMessages },
    );
    if (!parsed.success) return { file: path, message: fieldsMessage(fieldErrors(parsed.error).slice(0, 3)) };
    for (const { query, should_trigger } of parsed.data)
      found.set(query, { query, shouldTrigger: should_trigger });
    return found.size > LIMITS.goldenCases
      ? {
          file: path,
          message: msg("golden_cases_cut", "Only the first {max} golden cases of a skill are kept.", {
            max: LIMITS.goldenCases,
          }),
        }
      : [];
  });
  return { cases: [...found.values()].slice(0, LIMITS.goldenCases), problems };
}
