import { attempt } from "es-toolkit";
import { z } from "zod";

import { fieldsMessage, reasonOf } from "@/lib/platform/errors/errors";
import { fieldErrors, issue, plainMessages } from "@/lib/platform/errors/zod-errors";
import { compareNumbers, isNumeric } from "@/lib/platform/json/exact-number";
import { isObject, type JsonObject, nestsTooDeep, stringifyJson } from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";
import { readText } from "@/lib/platform/text/text";

import { invalidSkill, notUtf8, problemIn } from "./invalid-skill";
import { NOT_NAMED_FIELDS, text } from "./manifest/field-types";
import { readStandardYaml } from "./yaml/parse-yaml";

export const TEST_CASES_FILE = /^tests\/[^/]+\.ya?ml$/i;

const object = z.custom<JsonObject>((value) => isObject(value) && !nestsTooDeep(value), NOT_NAMED_FIELDS);
const cases = z.array(
  z.object({
    name: text,
    input: object.nullish().transform((input) => input ?? {}),
    expect: object.refine(
      (expected) => Object.keys(expected).length > 0,
      issue(msg("test_expects_nothing", "Must include at least one expectation, such as status: succeeded.")),
    ),
  }),
);

export type TestCase = z.output<typeof cases>[number] & { file: string };

export function readTestCases(files: { path: string; bytes: Uint8Array }[]): TestCase[] {
  return files
    .filter(({ path }) => TEST_CASES_FILE.test(path))
    .flatMap(({ path, bytes }) => {
      const refuse = (problem: Message) => invalidSkill(problemIn(path, problem));
      if (bytes.length > LIMITS.manifestBytes) throw tooLarge("file", LIMITS.manifestBytes, path);
      const source = readText(bytes);
      if (source === null) throw invalidSkill(notUtf8(path));
      const [error, written] = attempt(() => readStandardYaml(source, { merge: true }));
      if (error) throw refuse(reasonOf(error));
      const parsed = cases.safeParse(written ?? [], { error: plainMessages });
      if (!parsed.success)
        throw refuse(
          sentences(
            fieldsMessage(fieldErrors(parsed.error)),
            msg("test_file_shape", "The file must be a list of cases that each have name, input and expect."),
          ),
        );
      return parsed.data.map((each) => ({ ...each, file: path }));
    });
}

/** Describes each difference. `actual` may have extra fields, but lists must have the same length. */
export function findMismatches(expected: unknown, actual: unknown, path = ""): Message[] {
  const isSameKind = Array.isArray(expected)
    ? Array.isArray(actual) && actual.length === expected.length
    : isObject(expected) && isObject(actual);
  if (isSameKind) {
    return Object.entries(expected as object).flatMap(([key, value]) =>
      findMismatches(value, (actual as Record<string, unknown>)[key], path ? `${path}.${key}` : key),
    );
  }
  return expected === actual ||
    (isNumeric(expected) && isNumeric(actual) && compareNumbers(expected, actual) === 0)
    ? []
    : [
        actual === undefined
          ? msg("test_value_missing", "{path}: expected {expected}, but got nothing.", {
              path,
              expected: stringifyJson(expected),
            })
          : msg("test_value_differs", "{path}: expected {expected}, but got {actual}.", {
              path,
              expected: stringifyJson(expected),
              actual: stringifyJson(actual),
            }),
      ];
}
