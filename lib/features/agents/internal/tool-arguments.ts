// The arguments that several tools take.

import { z } from "zod";

import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { anyOf, type Message, msg } from "@/lib/platform/messages/message";
import { truncate } from "@/lib/platform/text/text";

import { loadSkillFinder, visibleTo } from "./loads";
import { USER_REQUESTED, userOnlyObstacle } from "./user-only";

export const skill = z.string().describe("The skill's id, such as default/my-skill");
export const taskId = z
  .string()
  .optional()
  .describe("Any name. Runs with the same one share state and files.");
export const workspace = z
  .boolean()
  .optional()
  .describe(
    "With a taskId: start in the working folder that the task's last such run left, as for unpack, edit, pack",
  );
export const reason = z
  .string()
  .optional()
  .describe("Why the user wants this, for the approver of a high-risk run");
export const userRequested = z.boolean().optional().describe(USER_REQUESTED);

/** Models often leave the namespace out, or give the name. */
export async function resolveSkillReference(person: Person, given: string): Promise<string> {
  const [name = "", selector] = given.trim().split("@");
  const ids = visibleTo(person, (await loadSkillFinder())(name)).map(({ id }) => id);
  if (ids.length === 0)
    throw new Refusal(
      "not_found",
      msg("tool_skill_not_found", "There is no skill {name}. Search for one, and use its id.", {
        name: truncate(name, 300),
      }),
    );
  if (ids.length > 1)
    throw new Refusal(
      "conflict",
      msg("tool_skill_ambiguous", "Several skills have this name. Specify which one: {skills}.", {
        skills: anyOf(ids),
      }),
    );
  if (!selector) return ids[0]!;
  const reference = `${ids[0]}@${selector}`;
  await execute(getSkill, person, { skill: reference }).catch(
    adviseIfMissing(msg("tool_omit_version", "Leave out @{selector} for the live version.", { selector })),
  );
  return reference;
}

export function adviseIfMissing(advice: Message) {
  return (error: unknown): never => {
    const { code, reason: cause } = asRefusal(error);
    throw code === "not_found"
      ? new Refusal(code, msg("tool_not_found", "{cause} {advice}", { cause, advice }))
      : error;
  };
}

/** Also refuses a skill that a person must ask for. */
export async function resolveSkillToRun(
  person: Person,
  given: string,
  isUserRequested?: boolean,
): Promise<string> {
  const reference = await resolveSkillReference(person, given);
  const [id = ""] = reference.split("@");
  const obstacle = !isUserRequested && (await userOnlyObstacle(person, id));
  if (obstacle) throw obstacle;
  return reference;
}
