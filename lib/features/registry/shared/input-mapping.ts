// How a deprecated skill's input becomes its replacement's.

import { mapFiles } from "@/lib/engine/bundle/input/file-inputs";
import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { listParameters } from "@/lib/engine/bundle/manifest/parameters";
import { renderValue, stringsIn, templatePaths, templateProblem } from "@/lib/engine/templates/template";
import { asRefusal, type FieldError, reasonOf, Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import { anyJsonObject, readStored } from "@/lib/platform/json/stored-json";
import { msg } from "@/lib/platform/messages/message";
import { runWithTimeout } from "@/lib/platform/timeout";

/** A deprecated skill's templates for its replacement's input. Null passes the input on unchanged. */
export function inputMappingOf(skill: { replacementInput: string | null }): JsonObject | null {
  return readStored(anyJsonObject.nullable(), skill.replacementInput);
}

export function mapInput(mapping: JsonObject, input: JsonObject): JsonObject {
  try {
    return runWithTimeout(() => renderValue(mapping, { input })) as JsonObject;
  } catch (error) {
    throw new Refusal(
      "invalid_input",
      msg(
        "mapping_failed",
        "The skill is deprecated, and this input can't be mapped for its replacement. {cause}",
        { cause: reasonOf(error) },
      ),
    );
  }
}

const parameterNamesOf = (schema: JsonObject) => new Set(listParameters(schema).map(({ name }) => name));

/** Errors that would fail every redirected call, judging by the two schemas. A null mapping passes the input on. */
export function mappingErrors(mapping: JsonObject | null, from: JsonObject, to: JsonObject): FieldError[] {
  const oldNames = parameterNamesOf(from);
  const isOpen = from.additionalProperties !== false;
  if (!mapping) {
    const passedOn = [...oldNames, ...(isOpen ? parameterNamesOf(to) : [])].map(
      (name) => [name, "{{ input }}"] as const,
    );
    return templateErrors(Object.fromEntries(passedOn), to, "unmapped");
  }
  const problemsOf = (template: string) => {
    const problem = templateProblem(template);
    const unknown =
      !problem &&
      !isOpen &&
      templatePaths(template).find(([root, name]) => root === "input" && name && !oldNames.has(name));
    return (
      problem ??
      (unknown
        ? msg("mapping_unknown_input", "Uses {name}, which is not a parameter of this skill.", {
            name: unknown[1]!,
          })
        : [])
    );
  };
  return [
    ...Object.entries(mapping).flatMap(([name, value]) =>
      stringsIn(value)
        .flatMap(problemsOf)
        .map((message) => ({ field: `input.${name}`, message })),
    ),
    ...templateErrors(mapping, to, "replacement"),
  ];
}

const NEEDED_BY_REPLACEMENT = msg(
  "mapping_parameter_missing",
  "The replacement requires this parameter, but nothing provides it.",
);

/** For each use of the templates: a field that the skill doesn't take, and one that it needs and doesn't get. */
const PROBLEMS = {
  step: {
    unknown: msg("step_unknown_parameter", "The step's skill has no such parameter."),
    missing: msg(
      "step_parameter_missing",
      "The step's skill requires this parameter, but nothing provides it.",
    ),
  },
  replacement: {
    unknown: msg("mapping_unknown_parameter", "The replacement has no such parameter."),
    missing: NEEDED_BY_REPLACEMENT,
  },
  unmapped: {
    unknown: msg("mapping_required", "The replacement has no such parameter, so the input must be mapped."),
    missing: NEEDED_BY_REPLACEMENT,
  },
};

/** Errors in the templates for a skill's input that no values could fix. */
export function templateErrors(
  templates: JsonObject,
  schema: JsonObject,
  use: keyof typeof PROBLEMS,
): FieldError[] {
  const names = parameterNamesOf(schema);
  const errors: FieldError[] = [];
  const report = (name: string, message: FieldError["message"]) =>
    errors.push({ field: `input.${name}`, message });
  for (const name of Object.keys(templates))
    if (schema.additionalProperties === false && !names.has(name)) report(name, PROBLEMS[use].unknown);
  for (const { name, required, schema: own } of listParameters(schema))
    if (required && !(name in templates) && !("default" in own)) report(name, PROBLEMS[use].missing);

  // A value with no template is the same in every call, so it can be validated now.
  const constants = Object.entries(templates).filter(
    ([name, value]) => names.has(name) && !stringsIn(value).some((text) => text.includes("{{")),
  );
  const anyFile = () => ({ name: "file", base64: "" });
  try {
    prepareInput(schema, mapFiles(schema, Object.fromEntries(constants), anyFile) as JsonObject);
  } catch (error) {
    for (const { field, message } of asRefusal(error).fields)
      if (constants.some(([name]) => name === field.split(".")[0])) report(field, message);
  }
  return errors;
}
