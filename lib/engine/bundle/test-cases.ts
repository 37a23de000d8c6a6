import { attempt } from "es-toolkit";
import { z } from "zod";

import { describeFields, messageOf } from "@/lib/platform/errors/errors";
import { fieldErrors, plainMessages } from "@/lib/platform/errors/zod-errors";
import { compareNumbers, isNumeric } from "@/lib/platform/json/exact-number";
import { isObject, type JsonObject, nestsTooDeep, stringifyJson } from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { readText } from "@/lib/platform/text/text";

import { invalidSkill } from "./invalid-skill";
import { text } from "./manifest/field-types";
import { readStandardYaml } from "./yaml/parse-yaml";

export const TEST_CASES_FILE = /^tests\/[^/]+\.ya?ml$/i;

const object = z.custom<JsonObject>(
  (value) => isObject(value) && !nestsTooDeep(value),
  "must be a set of named fields",
);
const cases = z.array(
  z.object({
    name: text,
    input: object.nullish().transform((input) => input ?? {}),
    expect: object.refine(
      (expected) => Object.keys(expected).length > 0,
      "must expect something, such as status: succeeded",
    ),
  }),
);

export type TestCase = z.output<typeof cases>[number] & { file: string };

export function readTestCases(files: { path: string; bytes: Uint8Array }[]): TestCase[] {
  return files
    .filter(({ path }) => TEST_CASES_FILE.test(path))
    .flatMap(({ path, bytes }) => {
      const refuse = (cause: string) => invalidSkill(`${path}: ${cause}`);
      if (bytes.length > LIMITS.manifestBytes) throw tooLarge("file", LIMITS.manifestBytes, path);
      const source = readText(bytes);
      if (source === null) throw refuse("is not UTF-8 text. Save it with the encoding UTF-8.");
      const [error, written] = attempt(() => readStandardYaml(source, { merge: true }));
      if (error) throw refuse(messageOf(error));
      const parsed = cases.safeParse(written ?? [], { error: plainMessages });
      if (!parsed.success)
        throw refuse(
          `${describeFields(fieldErrors(parsed.error))}. It must be a list of {name, input, expect}.`,
        );
      return parsed.data.map((each) => ({ ...each, file: path }));
    });
}

/** Describes each difference. `actual` may have extra fields, but lists must have the same length. */
export function findMismatches(expected: unknown, actual: unknown, path = ""): string[] {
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
        `${path}: expected ${stringifyJson(expected)}, and got ${actual === undefined ? "nothing" : stringifyJson(actual)}`,
      ];
}
