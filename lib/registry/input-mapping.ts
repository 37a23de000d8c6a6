import { withinDeadline } from "@/lib/base/deadline";
import { type FieldError, messageOf, Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { renderValue, templateProblem, templatesIn } from "@/lib/base/template";
import { listParameters } from "@/lib/bundle/parameters";
// How a deprecated skill's input becomes its replacement's.
import { validateAgainst } from "@/lib/bundle/schema";

export function mapInput(mapping: JsonObject, input: JsonObject): JsonObject {
  try {
    return withinDeadline(() => renderValue(mapping, { input })) as JsonObject;
  } catch (error) {
    throw new Refusal(
      "invalid_input",
      `The skill is deprecated, and this input can't be mapped to its replacement's: ${messageOf(error)}`,
    );
  }
}

/** The mistakes that would fail every redirected call, as far as the two schemas show them. Null maps each parameter to itself. */
export function mappingErrors(mapping: JsonObject | null, from: JsonObject, to: JsonObject): FieldError[] {
  const [oldNames, newNames] = [from, to].map(
    (schema) => new Set(listParameters(schema).map(({ name }) => name)),
  );
  const lacks = (schema: JsonObject, names: Set<string>, name: string) =>
    schema.additionalProperties === false && !names.has(name);
  const errors: FieldError[] = [];
  const report = (name: string, message: string) => errors.push({ field: `input.${name}`, message });

  for (const name of mapping ? Object.keys(mapping) : oldNames!) {
    if (lacks(to, newNames!, name))
      report(name, `is not a parameter of the replacement${mapping ? "" : ", so the input needs mapping"}`);
    for (const template of templatesIn(mapping?.[name] ?? null)) {
      const problem = templateProblem(template);
      const unknown = Array.from(template.matchAll(/\{\{\s*input\.(\w+)/g), ([, used]) => used!).find(
        (used) => lacks(from, oldNames!, used),
      );
      if (problem || unknown)
        report(name, problem ?? `uses ${unknown}, which is not a parameter of this skill`);
    }
  }
  for (const { name, required, schema } of listParameters(to)) {
    const isGiven = mapping ? name in mapping : !lacks(from, oldNames!, name);
    if (required && !isGiven && !("default" in schema))
      report(name, "is required by the replacement, and nothing maps to it");
  }
  // What holds no template is the same in every call, and can be checked now.
  const constants = Object.entries(mapping ?? {}).filter(
    ([name, value]) => newNames!.has(name) && !templatesIn(value).some((text) => text.includes("{{")),
  );
  for (const { field, message } of validateAgainst(to, structuredClone(Object.fromEntries(constants)))) {
    if (constants.some(([name]) => name === field.split(".")[0])) report(field, message);
  }
  return errors;
}
