// Builds a step's input from the results of earlier steps. A missing value is an error, and is never guessed.

import { mapFiles } from "@/lib/engine/bundle/input/file-inputs";
import { readFieldName, type Step } from "@/lib/engine/bundle/manifest/chain";
import type { FailureCode } from "@/lib/engine/sandbox/failure";
import { evaluateCondition, templatePaths, renderString, stringsIn } from "@/lib/engine/templates/template";
import { fieldsMessage, reasonOf } from "@/lib/platform/errors/errors";
import { isObject, type Json, type JsonObject, objectFrom } from "@/lib/platform/json/json";
import { anyOf, listOf, type Message, msg, verbatim } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";
import { runWithTimeout } from "@/lib/platform/timeout";

import type { TemplateScope } from "./template-scope";

/** Why a step can't be started. The message follows the step's name. */
export class StepInputError extends Error {
  constructor(
    readonly reason: Message,
    readonly code: FailureCode = "invalid_handover",
  ) {
    super(inEnglish(reason));
  }
}

class MissingValueError extends StepInputError {}

function withFieldName<Value>(field: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw error instanceof StepInputError
      ? error
      : new StepInputError(fieldsMessage([{ field, message: reasonOf(error) }]));
  }
}

const isMet = (condition: string, field: string, { values }: TemplateScope) =>
  withFieldName(field, () => runWithTimeout(() => evaluateCondition(condition, values)));

export function shouldRunStep({ when }: Step, scope: TemplateScope): boolean {
  return when.every((condition) => isMet(condition, "when", scope));
}

export function checkPreconditions({ preconditions }: Step, scope: TemplateScope): void {
  const unmet = preconditions.find(({ that }) => !isMet(that, "preconditions", scope));
  if (!unmet) return;
  throw new StepInputError(
    unmet.message
      ? verbatim(unmet.message.replace(/(?<![.。])$/, "."))
      : msg("step_precondition_unmet", "The condition {condition} is not met.", { condition: unmet.that }),
    "precondition_failed",
  );
}

/** Renders the templates in a value. With `mustHaveValue`, a template that gives null is an error that names its field. */
export function renderTemplates(
  template: Json,
  field: string,
  { values }: TemplateScope,
  { mustHaveValue = true } = {},
): Json {
  function fill(part: Json, path: string): Json {
    if (Array.isArray(part)) return part.map((item, index) => fill(item, `${path}.${index}`));
    if (isObject(part)) return objectFrom(Object.entries(part).flatMap((entry) => fillField(entry, path)));
    if (typeof part !== "string") return part;
    return withFieldName(path, () =>
      renderString(part, values, (expression, isWhole) => {
        // A missing value inside a longer text would go unnoticed, so it is always an error.
        if (mustHaveValue || !isWhole)
          throw new MissingValueError(
            msg("step_value_missing", "{field}: {expression} has no value.", { field: path, expression }),
          );
      }),
    );
  }
  function fillField([written, part]: [string, Json], path: string): [string, Json][] {
    const { name, mayBeMissing } = readFieldName(written);
    try {
      const value = fill(part, `${path}.${name}`);
      return mayBeMissing && value === null ? [] : [[name, value]];
    } catch (error) {
      if (mayBeMissing && error instanceof MissingValueError) return [];
      throw error;
    }
  }
  return withFieldName(field, () => runWithTimeout(() => fill(template, field)));
}

/**
 * A file field may hold an artifact's name. The artifact is looked for in the steps that the field's template reads or,
 * if it reads none, in the steps that this step needs.
 */
export function renderStepInput(step: Step, schema: JsonObject, scope: TemplateScope): JsonObject {
  const input = renderTemplates(step.input, "input", scope);
  if (!isObject(input))
    throw new StepInputError(
      msg("step_input_not_object", "input: The template must produce a set of named fields."),
    );
  return mapFiles(schema, input, (file, field) => {
    if (typeof file !== "string") return file;
    const [parameter] = field.split(".");
    const template = isObject(step.input)
      ? Object.entries(step.input).find(([written]) => readFieldName(written).name === parameter)![1]
      : step.input;
    const paths = stringsIn(template).flatMap(templatePaths);
    const read = paths.flatMap(([root, name]) => (root === "steps" && name ? [name] : []));
    const sources = read.length > 0 ? read : step.needs;
    const left = sources.flatMap(scope.outputsOf).flatMap(({ artifacts }) => artifacts);
    const [found, ...others] = left.filter(({ name }) => name === file);
    if (others.some(({ sha256 }) => sha256 !== found?.sha256))
      throw new StepInputError(
        msg(
          "step_file_ambiguous",
          "input.{field}: Several steps produced a file named {file}. Choose one with steps.ID.artifacts.",
          { field, file },
        ),
      );
    // A name from the chain's input or state may refer to an artifact of the task, which is looked up later.
    if (found || sources.length === 0 || (read.length === 0 && paths.length > 0)) return found ?? file;
    const instead = left.slice(0, 5).map(({ name }) => name);
    const params = { field, steps: anyOf(sources), file: file.slice(0, 200) };
    throw new StepInputError(
      instead.length > 0
        ? msg(
            "step_file_missing_others",
            "input.{field}: No file named {file} was produced by {steps}. Available files: {others}.",
            { ...params, others: listOf(instead) },
          )
        : msg("step_file_missing", "input.{field}: No file named {file} was produced by {steps}.", params),
    );
  }) as JsonObject;
}
