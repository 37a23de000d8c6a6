// A manifest's `steps` and `output`, checked as far as they can be without the registry.

import { z } from "zod";

import {
  hasUnclosedTemplate,
  isSingleTemplate,
  LITERALS_HINT,
  templatePaths,
  templateProblem,
  stringsIn,
} from "@/lib/engine/templates/template";
import type { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { allOf, type Message, msg, sentences } from "@/lib/platform/messages/message";

import { invalidSkill, problemIn, problemInStep } from "../invalid-skill";
import { slugify } from "../naming/slug";
import { type Chain, type Step, stepsByName } from "./chain";
import {
  checkedBy,
  flag,
  listOf,
  NOT_NAMED_FIELDS,
  numeric,
  parseOrRefuse,
  strictSection,
  text,
} from "./field-types";
import { listParameters } from "./parameters";

const STEP_FIELDS = ["data", "content", "status", "artifacts"];
const GROUP_FIELDS = ["results", "artifacts", "arrived", "missing"];

function stepTemplateProblem(template: string): Message | null {
  if (hasUnclosedTemplate(template))
    return msg("template_unclosed", "A template opens with {open} but has no closing {close}.", {
      open: "{{",
      close: "}}",
    });
  // An easy mix-up: a result's status is "success", but a run's is "succeeded".
  if (/steps\.[^.\s]+\.status\s*[!=]=\s*'success'/.test(template))
    return msg("chain_status_misspelt", 'Compare a step\'s status with "succeeded", not "success".');
  return templateProblem(template);
}

const firstTemplateProblem = (value: Json) => stringsIn(value).map(stepTemplateProblem).find(Boolean) ?? null;

const id = text.pipe(
  z
    .string()
    .regex(
      /^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,63}$/u,
      issue(msg("step_id_invalid", "Must be up to 64 letters, digits, underscores and hyphens.")),
    ),
);

const condition = z
  .preprocess((value) => (typeof value === "boolean" ? `{{ \`${value}\` }}` : value), z.unknown())
  .pipe(
    z.custom<string>(
      isSingleTemplate,
      issue(
        msg("step_condition_invalid", 'Must be a single template in quotes, such as "{example}".', {
          example: "{{ input.send }}",
        }),
      ),
    ),
  )
  .superRefine(checkedBy(firstTemplateProblem));

const shared = { id, needs: listOf(/[,，、\s]/), when: condition.optional() };

const stepFields = strictSection({
  ...shared,
  skill: text.pipe(
    z
      .string()
      .regex(
        /^([\w-]{1,64}\/)?[\p{L}\p{N}_-]{1,200}(@[\w.+-]{1,256})?$/u,
        issue(msg("step_skill_invalid", "Must be a skill ID, such as default/my-skill.")),
      ),
  ),
  input: z
    .custom<Step["input"]>((value) => isObject(value) || isSingleTemplate(value), NOT_NAMED_FIELDS)
    .superRefine(checkedBy(firstTemplateProblem))
    .default({}),
  optional: flag,
  preconditions: z
    .preprocess(
      (value) => [value].flat(),
      z.array(strictSection({ that: condition, message: text.optional() }, "that")),
    )
    .default([]),
});

const group = strictSection({
  ...shared,
  window_seconds: numeric(z.number().positive().max(LIMITS.runSeconds)).optional(),
  parallel: z.array(z.unknown()).min(1),
});

/** Many skills list their instructions under `steps`. Only steps that name skills make a chain. */
export function isChain({ steps }: JsonObject): boolean {
  const listed = isObject(steps) ? Object.values(steps) : [steps].flat();
  return listed.some(
    (step) => isObject(step) && Object.keys(step).some((key) => /^(skill|parallel)$/i.test(key)),
  );
}

export function readChain(fields: JsonObject, inputSchema: JsonObject, file: string): Chain {
  const refuse = (problem: Message) => invalidSkill(problemIn(file, problem));
  const { steps: written, output = null } = fields;
  if (!Array.isArray(written))
    throw refuse(msg("chain_steps_not_list", 'steps must be a list, with "- " before each step.'));
  const parse = <Schema extends z.ZodType>(schema: Schema, step: unknown, index: number) =>
    parseOrRefuse(schema, step, file, (problem) =>
      problemInStep(isObject(step) && typeof step.id === "string" ? step.id : index + 1, problem),
    );

  const groups: string[] = [];
  const steps = written.flatMap((entry, index): Step[] => {
    if (!isObject(entry) || !("parallel" in entry)) return [toStep(parse(stepFields, entry, index))];
    const { id, needs, when, window_seconds, parallel } = parse(group, entry, index);
    groups.push(id);
    return parallel.map((member, at) => {
      const step = toStep(parse(stepFields, member, at));
      return {
        ...step,
        group: id,
        needs: [...needs, ...step.needs],
        when: [...(when ? [when] : []), ...step.when],
        windowSeconds: window_seconds ?? null,
        // When the window closes, the chain continues without the steps that failed or are late.
        optional: step.optional || window_seconds !== undefined,
      };
    });
  });
  if (steps.length > LIMITS.chainSteps)
    throw refuse(
      msg("manifest_too_many_steps", "A chain can have at most {max} steps.", { max: LIMITS.chainSteps }),
    );
  const duplicateId = [...steps.map(({ id }) => id), ...groups].find((id, at, all) => all.indexOf(id) < at);
  if (duplicateId)
    throw refuse(msg("chain_duplicate_step", "Two steps have the ID {id}.", { id: duplicateId }));

  const named = stepsByName(steps);
  const parameters = new Set(listParameters(inputSchema).map(({ name }) => name));
  const requireStep = (name: string, refuseHere: typeof refuse) => {
    if (named.has(name)) return name;
    throw refuseHere(msg("chain_unknown_step", "There is no step named {name}.", { name }));
  };
  const stepsReadBy = (templates: Json, refuseHere: typeof refuse) =>
    stringsIn(templates)
      .flatMap(templatePaths)
      .flatMap(([root, name, field]) => {
        if (root !== "input" && root !== "steps" && root !== "state")
          throw refuseHere(
            sentences(
              msg(
                "chain_unknown_root",
                "A template reads {root}, but only input, steps and state are available.",
                { root: root! },
              ),
              !name && LITERALS_HINT,
            ),
          );
        if (root === "input" && name && inputSchema.additionalProperties === false && !parameters.has(name))
          throw refuseHere(
            msg(
              "chain_unknown_parameter",
              "A template reads input.{name}, which is not one of the chain's parameters.",
              { name },
            ),
          );
        if (root !== "steps" || !name) return [];
        const fields = groups.includes(requireStep(name, refuseHere)) ? GROUP_FIELDS : STEP_FIELDS;
        if (field && !fields.includes(field))
          throw refuseHere(
            msg(
              "chain_unknown_step_field",
              "steps.{name} has no field {field}. Available fields: {fields}.",
              { name, field, fields: allOf(fields) },
            ),
          );
        return [name];
      });

  for (const step of steps) {
    const refuseStep = (problem: Message) => refuse(problemInStep(step.id, problem));
    const stated = step.needs.map((name) =>
      requireStep(name, (problem) => refuseStep(problemIn("needs", problem))),
    );
    // A step waits for every step that its templates read, even if `needs` doesn't list it.
    const unstated = stepsReadBy(templatesOf(step), refuseStep).filter((name) =>
      named.get(name)!.some(({ group }) => group === null || !stated.includes(group)),
    );
    step.needs = [...new Set([...stated, ...unstated])];
  }
  const refuseOutput = (problem: Message) => refuse(problemIn("output", problem));
  const problem = firstTemplateProblem(output);
  if (problem) throw refuseOutput(problem);
  stepsReadBy(output, refuseOutput);
  return {
    steps: sortByDependencies(steps, (cycle) =>
      refuse(
        msg("chain_step_cycle", "The steps depend on each other in a cycle: {cycle}.", {
          cycle: cycle.join(" → "),
        }),
      ),
    ),
    output,
  };
}

export function templatesOf({ input, when, preconditions }: Step): Json {
  return [input, when, preconditions.map(({ that }) => that)];
}

function toStep({ when, preconditions, ...step }: z.output<typeof stepFields>): Step {
  return {
    ...step,
    // People write the skill's name, but an id contains its slug.
    skill: step.skill.replace(/(?<=^|\/)[^/@]+(?=@|$)/, (name) => slugify(name) || name),
    when: when ? [when] : [],
    preconditions: preconditions.map(({ that, message }) => ({ that, message: message ?? null })),
    group: null,
    windowSeconds: null,
  };
}

/** Keeps the written order, except that each step comes after the steps that it needs. */
function sortByDependencies(steps: Step[], refuseCycle: (ids: string[]) => Refusal): Step[] {
  const named = stepsByName(steps);
  const ordered = new Set<Step>();
  const path: string[] = [];
  function place(step: Step): void {
    if (ordered.has(step)) return;
    if (path.includes(step.id)) throw refuseCycle([...path.slice(path.indexOf(step.id)), step.id]);
    path.push(step.id);
    for (const name of step.needs) named.get(name)!.forEach(place);
    path.pop();
    ordered.add(step);
  }
  steps.forEach(place);
  return [...ordered];
}
