// Reads the cases in evals/: JSON lists like skill-creator's evals.json, and Tessl's folders of task.md and criteria.json.

import { z } from "zod";

import { notUtf8, problemIn } from "@/lib/engine/bundle/invalid-skill";
import { parseLenientJson } from "@/lib/engine/bundle/lenient-json";
import { TOO_DEEP } from "@/lib/engine/bundle/yaml/parse-yaml";
import { asRefusal, fieldsMessage, Refusal } from "@/lib/platform/errors/errors";
import { fieldErrors, plainMessages } from "@/lib/platform/errors/zod-errors";
import { isObject } from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";
import { lineAt, readText } from "@/lib/platform/text/text";

import { type EvaluationCase, type ExpectationType, expectationsInput, promptInput, textUpTo } from "./cases";

interface SkillFile {
  path: string;
  bytes: Uint8Array;
}

export interface CaseProblem {
  file: string;
  message: Message;
}

const MAX_CASES = LIMITS.evaluationCases;

const LIST_FILE = /^evals\/[^/]+\.json$/i;
const MAIN_LIST_FILE = /^evals\/evals\.json$/i;
const CRITERIA_FILE = /^evals\/.+\/criteria\.json$/i;

/** The names that tools give each field. */
const FIELDS = {
  prompt: ["prompt", "question", "query"],
  reference: ["expected_output", "ground_truth"],
  expectations: ["expectations", "assertions", "expected_behavior"],
  value: ["value", "pattern", "phrase", "text"],
  statement: ["text", "description", "criterion", "value", "name"],
};
const EXPECTS_ANSWER = new RegExp(`"(${[...FIELDS.expectations, ...FIELDS.reference].join("|")})"\\s*:`);

const ASSERTION_TYPES = new Map<string, ExpectationType>([
  ["contains", "contains"],
  ["contains_phrase", "contains"],
  ["not_contains", "not_contains"],
  ["equals", "equals"],
  ["regex", "regex"],
  ["contains_pattern", "regex"],
  ["not_regex", "not_regex"],
  ["not_contains_pattern", "not_regex"],
  ["json", "json"],
  ["is_json", "json"],
  ["max_length", "max_length"],
]);

const caseFields = z.object({
  name: textUpTo(LIMITS.expectationLength),
  prompt: promptInput,
  reference: textUpTo(LIMITS.evaluationPromptLength).default(""),
  files: z.array(z.string()).max(LIMITS.evaluationCaseFiles).default([]),
  expectations: expectationsInput,
});

/** Whether a file may define cases. Of the others, `readEvaluationCases` needs only the path. */
export function mayDefineCases(path: string): boolean {
  return LIST_FILE.test(path) || CRITERIA_FILE.test(path) || /^evals\/.+\/task\.md$/i.test(path);
}

/** A case that can't be read is left out and reported, and the others are kept. */
export function readEvaluationCases(files: SkillFile[]): {
  cases: EvaluationCase[];
  problems: CaseProblem[];
} {
  const cases: EvaluationCase[] = [];
  const problems: CaseProblem[] = [];
  for (const file of files.toSorted((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }))) {
    const read = CRITERIA_FILE.test(file.path) ? readScenario : LIST_FILE.test(file.path) ? readList : null;
    const report = (message: Message) => problems.push({ file: file.path, message });
    try {
      for (const each of read?.(file, files) ?? []) {
        if ("key" in each) report(each);
        else cases.push(each);
        if (cases.length > MAX_CASES) report(TOO_MANY_CASES);
        if (cases.length > MAX_CASES || problems.length >= MAX_CASES)
          return { cases: cases.slice(0, MAX_CASES), problems };
      }
    } catch (error) {
      report(asRefusal(error).reason);
    }
  }
  return { cases, problems };
}

const TOO_MANY_CASES = msg("evaluation_cases_cut", "Only the first {max} cases in evals/ are used.", {
  max: MAX_CASES,
});

function* readList(file: SkillFile, files: SkillFile[]): Generator<EvaluationCase | Message> {
  // Golden cases, results and settings are kept in evals/ too.
  const isMain = MAIN_LIST_FILE.test(file.path);
  if (
    !isMain &&
    (file.bytes.length > LIMITS.manifestBytes || !EXPECTS_ANSWER.test(readText(file.bytes) ?? ""))
  )
    return;
  const json = readJson(file);
  const list = Array.isArray(json) ? json : firstOf(json, ["evals", "cases"]);
  if (!Array.isArray(list)) {
    if (isMain) yield msg("evaluation_list_missing", "The file must have a list of cases named evals.");
    return;
  }
  for (const [index, item] of list.entries()) {
    const [prompt, reference] = [firstOf(item, FIELDS.prompt), firstOf(item, FIELDS.reference)];
    const listed = FIELDS.expectations.flatMap((name) => firstOf(item, [name]) ?? []);
    const isGolden = isObject(item) && Object.keys(item).some((name) => /^should[-_]?trigger$/i.test(name));
    if ((isGolden && listed.length === 0 && !reference) || (!isMain && prompt === undefined)) continue;
    const name = firstOf(item, ["name", "id"]);
    const read = toCase(file.path, files, {
      name: typeof name === "string" ? name : "",
      prompt,
      files: firstOf(item, ["files"]),
      // skill-creator writes the expected output first, and adds expectations later.
      ...(listed.length === 0 && reference
        ? { expectations: [toExpectation(reference)] }
        : { reference, expectations: listed.map(toExpectation) }),
    });
    yield "key" in read
      ? msg("evaluation_case_problem", "Case {number}: {problem}", { number: index + 1, problem: read })
      : read;
  }
}

function* readScenario(criteria: SkillFile, files: SkillFile[]): Generator<EvaluationCase | Message> {
  const folder = criteria.path.slice(0, criteria.path.lastIndexOf("/") + 1);
  const task = files.find(({ path }) => path.toLowerCase() === `${folder}task.md`.toLowerCase());
  if (!task) return yield msg("evaluation_task_missing", "There is no task.md beside this file.");
  const json = readJson(criteria);
  const checklist = Array.isArray(json) ? json : firstOf(json, ["checklist"]);
  if (!Array.isArray(checklist))
    return yield msg(
      "evaluation_checklist_missing",
      "The file must have a list of criteria named checklist.",
    );
  yield toCase(criteria.path, files, {
    name: folder.slice("evals/".length, -1),
    prompt: readSource(task),
    reference: firstOf(json, ["context"]),
    files: [`${folder}inputs`, `${folder}resources`].filter((path) => filesAt(path, files).length > 0),
    expectations: checklist.filter((item) => firstOf(item, ["max_score"]) !== 0).map(toExpectation),
  });
}

function toCase(source: string, files: SkillFile[], fields: object): EvaluationCase | Message {
  const parsed = caseFields.safeParse(fields, { error: plainMessages });
  if (!parsed.success) return fieldsMessage(fieldErrors(parsed.error).slice(0, 3));
  const paths = new Set<string>();
  for (const given of parsed.data.files) {
    const path = given.replace(/^\.\/|\/$/g, "");
    const found = [path, `evals/${path}`]
      .map((each) => filesAt(each, files))
      .find(({ length }) => length > 0);
    if (!found)
      return msg("evaluation_file_missing", "{file} is not an input file in this skill.", {
        file: JSON.stringify(given.slice(0, 200)),
      });
    for (const each of found) paths.add(each);
  }
  if (paths.size > LIMITS.evaluationCaseFiles)
    return problemIn(
      "files",
      msg("field_too_many", "Must have at most {max, plural, one {# item} other {# items}}.", {
        max: LIMITS.evaluationCaseFiles,
      }),
    );
  return { ...parsed.data, files: [...paths], source };
}

/** A file, or the files in a folder. Never those with the answers. */
function filesAt(place: string, files: SkillFile[]): string[] {
  return files
    .map(({ path }) => path)
    .filter((path) => path === place || (path.startsWith(`${place}/`) && !LIST_FILE.test(path)))
    .filter((path) => !MAIN_LIST_FILE.test(path) && !CRITERIA_FILE.test(path));
}

/** Anything but a known assertion is a statement for the model to judge. */
function toExpectation(item: unknown): object {
  if (!isObject(item)) return { type: "model", value: item };
  const name = typeof item.type === "string" ? item.type.toLowerCase().replaceAll("-", "_") : "";
  const type = ASSERTION_TYPES.get(name);
  const weight = firstOf(item, ["weight", "max_score"]);
  const value = firstOf(item, type ? FIELDS.value : name ? ["text", "description"] : FIELDS.statement);
  // Without a statement, another tool's assertion can't be judged, so its type is reported.
  if (!type && name !== "model")
    return name && value === undefined ? { type: name } : { type: "model", value, weight };
  return {
    type: type ?? "model",
    value: type === "json" ? "" : value,
    weight,
  };
}

function firstOf(item: unknown, names: string[]): unknown {
  return isObject(item)
    ? names.map((name) => item[name] ?? undefined).find((value) => value !== undefined)
    : undefined;
}

function readSource({ path, bytes }: SkillFile): string {
  if (bytes.length > LIMITS.manifestBytes) throw tooLarge("file", LIMITS.manifestBytes, path);
  const source = readText(bytes);
  if (source === null) throw new Refusal("invalid_skill", notUtf8(path));
  return source;
}

function readJson(file: SkillFile): unknown {
  const source = readSource(file);
  const { value, error } = parseLenientJson(source);
  if (!error) return value;
  throw new Refusal(
    "invalid_skill",
    error === "too deep"
      ? TOO_DEEP
      : msg("golden_invalid_json", "The JSON on line {line} is not valid.", {
          line: lineAt(source, error.offset),
        }),
  );
}
