// Checks the parameters and the groups that a policy's conditions name.

import { listParameters, type Parameter } from "@/lib/engine/bundle/manifest/parameters";
import { visibleGroupNames } from "@/lib/features/identity/shared/groups";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import type { Db, Prisma } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";
import { isNearMiss, nearestName } from "@/lib/platform/text/nearest-name";

import { typeProblem } from "../shared/condition-problem";
import { type LiteralComparison, usesOf } from "../shared/condition-uses";
import type { PolicyRule } from "../shared/policy-rule";

interface SkillInput {
  parameters: Parameter[];
  /** The skill takes no other parameters. */
  isClosed: boolean;
}

/** `skills` are those that the policy is for. */
export async function checkConditions(
  db: Db,
  admin: Person,
  skills: Prisma.SkillWhereInput,
  rules: PolicyRule[],
): Promise<void> {
  if (!rules.some(({ when }) => when)) return;
  const groups = await visibleGroupNames(db, admin);
  const live = await db.skill.findMany({
    where: skills,
    select: { currentVersion: { select: { manifest: true } } },
  });
  const inputs = live.map(({ currentVersion }) =>
    inputOf(currentVersion ? manifestOf(currentVersion).inputSchema : {}),
  );
  const problems = rules.flatMap(({ when }, index) => {
    if (!when) return [];
    const { paths, comparisons } = usesOf(when);
    const message = [
      ...paths.map((path) => parameterProblem(path, comparisons, inputs)),
      ...comparisons.map((each) => parameterTypeProblem(each, inputs) ?? groupProblem(each, groups)),
    ].find(Boolean);
    return message ? [{ field: `rules.${index}.when`, message }] : [];
  });
  if (problems.length > 0) throw invalidInput(problems);
}

function inputOf(schema: JsonObject): SkillInput {
  const isClosed = schema.additionalProperties === false && !schema.patternProperties;
  return { parameters: listParameters(schema), isClosed };
}

/**
 * A rule may read a parameter that no skill has yet, since a missing value denies the run. It is refused if it looks
 * like a typing mistake, or if it is compared with null, where the mistake would let runs through.
 */
function parameterProblem(
  path: string[],
  comparisons: LiteralComparison[],
  inputs: SkillInput[],
): Message | null {
  const [root, name] = path;
  if (root !== "input" || !name || path.length > 2) return null;
  if (inputs.length === 0 || inputs.some(({ isClosed }) => !isClosed)) return null;
  const names = [...new Set(inputs.flatMap(({ parameters }) => parameters.map((each) => each.name)))];
  if (names.includes(name)) return null;
  const intended = names.find((each) => isNearMiss(name, each));
  const failsOpen = comparisons.some(
    ({ path: other, type }) => type === "null" && other?.[0] === root && other[1] === name,
  );
  if (!intended && !failsOpen) return null;
  const nearest = intended ?? nearestName(name, names);
  return nearest
    ? msg("rule_unknown_parameter", "There is no parameter input.{name}. Did you mean input.{nearest}?", {
        name,
        nearest,
      })
    : msg("rule_no_parameters", "The condition uses input.{name}, but there are no input parameters.", {
        name,
      });
}

function parameterTypeProblem(comparison: LiteralComparison, inputs: SkillInput[]): Message | null {
  const [root, name, deeper] = comparison.path ?? [];
  if (root !== "input" || deeper !== undefined) return null;
  const types = inputs.flatMap(({ parameters, isClosed }) => {
    const parameter = parameters.find((each) => each.name === name);
    if (!parameter) return isClosed ? [] : [undefined];
    const { type } = parameter.schema;
    return [type === "integer" ? "number" : typeof type === "string" ? type : undefined];
  });
  return types.length > 0 ? typeProblem(comparison, types) : null;
}

function groupProblem({ path, kind, value }: LiteralComparison, groups: string[]): Message | null {
  const isGroup =
    kind === "contains" ? path?.join(".") === "requester.groups" : path?.join(".") === "requester.groups.[]";
  if (!isGroup || typeof value !== "string" || groups.includes(value)) return null;
  const nearest = nearestName(value, groups);
  return nearest
    ? msg("rule_unknown_group", "The group {group} doesn't exist. Did you mean {nearest}?", {
        group: value,
        nearest,
      })
    : msg("rule_no_groups", "The condition uses the group {group}, but there are no groups.", {
        group: value,
      });
}
