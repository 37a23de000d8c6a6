import { z } from "zod";

import { invalidInput, Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject, jsonSize, nestsTooDeep } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { lockSubject, type Transaction } from "@/lib/infra/database";
import { defineMutation } from "@/lib/kernel/operation";

import { mappingErrors } from "./input-mapping";
import { skillId } from "./skill-id";
import { lockAndFind, manifestOf, unsafeFindVersion } from "./versions";

const mapping = z
  .custom<JsonObject>(isObject, "must be a JSON object")
  .refine(
    (value) => !nestsTooDeep(value) && jsonSize(value) <= LIMITS.manifestBytes,
    "is too large, or nests too deep",
  );

/** Two skills could otherwise be deprecated to each other at once, or one archived as another comes to depend on it. */
export function lockReplacements(tx: Transaction): Promise<void> {
  return lockSubject(tx, "replacements");
}

export const deprecateSkill = defineMutation({
  name: "skills.deprecate",
  summary:
    "Send a skill's calls to a replacement, with `input` as templates that make the new input from the old.",
  route: "PUT /skills/{skill}/deprecation",
  permission: "skills.publish",
  input: z.object({ skill: skillId, replacement: z.string().trim().pipe(skillId), input: mapping.nullish() }),
  output: z.object({ skill: z.string(), replacement: z.string() }),
  target: (input) => input.skill,
  async handle({ skill: id, replacement, input = null }, { tx, authorize, person }) {
    await lockReplacements(tx);
    const old = await authorize(lockAndFind(tx, id));
    // It need only be visible: each call is held to the replacement's own permissions.
    const next = await unsafeFindVersion(tx, replacement);
    if (!next || !person.rolesByNamespace.has(next.namespace))
      throw new Refusal("not_found", `${replacement} was not found.`);
    await checkChain(tx, id, replacement);
    if (!next.skill.isLive || next.skill.archivedAt) {
      throw new Refusal(
        "conflict",
        `${replacement} is archived or has no live version, so it can't take calls.`,
      );
    }
    const errors = mappingErrors(input, manifestOf(old).inputSchema, manifestOf(next).inputSchema);
    if (errors.length > 0) throw invalidInput(errors);

    await tx.skill.update({
      where: { id },
      data: { replacementId: replacement, replacementInput: input && JSON.stringify(input) },
    });
    return {
      result: { skill: id, replacement },
      audit: { before: { replacement: old.skill.replacementId }, after: { replacement } },
    };
  },
});

async function checkChain(tx: Transaction, id: string, replacement: string): Promise<void> {
  const deprecated = await tx.skill.findMany({
    where: { replacementId: { not: null } },
    select: { id: true, replacementId: true },
  });
  const next = new Map(deprecated.map((skill) => [skill.id, skill.replacementId!])).set(id, replacement);
  for (const start of [id, ...next.keys()]) {
    for (let [at, hops] = [next.get(start), 1]; at; [at, hops] = [next.get(at), hops + 1]) {
      if (at === start)
        throw new Refusal("conflict", `That would make a loop: ${replacement} leads back to ${id}.`);
      if (hops > LIMITS.redirects)
        throw new Refusal(
          "conflict",
          `That would redirect a call more than ${LIMITS.redirects} times. Name the last replacement.`,
        );
    }
  }
}
