import { z } from "zod";

import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import type { Db } from "@/lib/platform/database/database";
import { invalidInput, notFound, Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { isObject, type JsonObject, jsonSize, nestsTooDeep, stringifyJson } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import { notifyOfChange } from "../internal/notify-of-change";
import { lockReplacements } from "../internal/redirects";
import { lockAndFindVersion, unsafeFindVersion } from "../shared/find-version";
import { mappingErrors } from "../shared/input-mapping";
import { findMissingRequirements } from "../shared/requirements";
import { skillId } from "../shared/skill-id";
import { liveObstacle, loadObstacle, manifestOf, type StoredVersion } from "../shared/versions";

const mapping = z
  .custom<JsonObject>(isObject, issue(msg("mapping_not_object", "Must be a JSON object.")))
  .refine(
    (value) => !nestsTooDeep(value) && jsonSize(value) <= LIMITS.manifestBytes,
    issue(msg("mapping_too_large", "This value is too large or too deeply nested.")),
  );

export const deprecateSkill = defineMutation({
  name: "skills.deprecate",
  summary:
    "Send a skill's calls to a replacement, with `input` as templates that make the new input from the old. If the replacement can't run, this says why, unless `force` is set.",
  route: "PUT /skills/{skill}/deprecation",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    replacement: z.string().trim().pipe(skillId),
    input: mapping.nullish(),
    reason: text(2000).optional(),
    force: z.boolean().default(false),
  }),
  output: z.object({ skill: z.string(), replacement: z.string() }),
  async handle({ skill: id, replacement, input = null, reason, force }, { tx, authorize, person }) {
    await lockReplacements(tx);
    const old = await authorize(lockAndFindVersion(tx, id));
    // The replacement only needs to be visible, because each call is checked against the replacement's own permissions.
    const next = await unsafeFindVersion(tx, replacement);
    if (!next || !person.rolesByNamespace.has(next.namespace))
      throw new Refusal("not_found", notFound(replacement));
    await checkRedirects(tx, id, replacement);
    if (!next.skill.isLive || next.skill.archivedAt) {
      throw new Refusal(
        "conflict",
        msg(
          "replacement_not_live",
          "{replacement} is archived or has no live version, so it can't receive calls.",
          { replacement },
        ),
      );
    }
    const errors = mappingErrors(input, manifestOf(old).inputSchema, manifestOf(next).inputSchema);
    if (errors.length > 0) throw invalidInput(errors);
    const cause = !force && isRunnable(manifestOf(old)) && (await findWhyCallsFail(tx, person, next));
    if (cause) {
      const message = msg("redirected_calls_fail", "Every call to {skill} would fail. {cause}", {
        skill: id,
        cause,
      });
      throw new Refusal(
        "conflict",
        msg("deprecation_needs_force", "{problem} Set force to deprecate it anyway.", { problem: message }),
        [{ field: "force", message }],
      );
    }

    await tx.skill.update({
      where: { id },
      data: { replacementId: replacement, replacementInput: input && stringifyJson(input) },
    });
    // The skill's owner may not be allowed to know about a private replacement.
    const isNameable = next.namespace === old.namespace || next.skill.scope.visibility === "open";
    const title = isNameable
      ? msg("skill_redirected_by", "{actor} deprecated {skill} and redirected it to {replacement}", {
          actor: person.name,
          skill: id,
          replacement,
        })
      : msg("skill_deprecated_by", "{actor} deprecated {skill}", { actor: person.name, skill: id });
    await notifyOfChange(tx, person, old.skill, { title, reason });
    return {
      result: { skill: id, replacement },
      audit: {
        before: { replacement: old.skill.replacementId },
        after: { replacement, ...(reason && { reason }) },
      },
    };
  },
});

/** Why the skill at the end of the redirects can't run; null if it can. `checkRedirects` has ruled out a loop. */
async function findWhyCallsFail(tx: Db, person: Person, version: StoredVersion): Promise<Message | null> {
  const { id, namespace, replacementId } = version.skill;
  if (replacementId) return findWhyCallsFail(tx, person, (await unsafeFindVersion(tx, replacementId))!);
  const manifest = manifestOf(version);
  const [missing] = await findMissingRequirements(tx, [{ namespace, manifest }]);
  const cause = isRunnable(manifest)
    ? ((loadObstacle(version) ?? liveObstacle(version, false))?.reason ??
      (missing
        ? msg("replacement_unavailable", "{skill} can't run on this instance. {cause}", {
            skill: id,
            cause: missing,
          })
        : null))
    : msg("replacement_not_runnable", "{skill} has only instructions and can't be run.", { skill: id });
  return cause && !person.rolesByNamespace.has(namespace)
    ? msg("replacement_leads_to_unavailable", "The replacement redirects to a skill that can't run.")
    : cause;
}

/** Refuses a redirect that would make a loop, or too long a series of redirects. */
async function checkRedirects(tx: Db, id: string, replacement: string): Promise<void> {
  const deprecated = await tx.skill.findMany({
    where: { replacementId: { not: null } },
    select: { id: true, replacementId: true },
  });
  const next = new Map(deprecated.map((skill) => [skill.id, skill.replacementId!])).set(id, replacement);
  for (const start of [id, ...next.keys()]) {
    for (let [at, hops] = [next.get(start), 1]; at; [at, hops] = [next.get(at), hops + 1]) {
      if (at === start)
        throw new Refusal(
          "conflict",
          msg("redirect_loop", "This would create a loop, because {replacement} redirects back to {skill}.", {
            replacement,
            skill: id,
          }),
        );
      if (hops > LIMITS.redirects)
        throw new Refusal(
          "conflict",
          msg(
            "redirect_chain_too_long",
            "This would redirect a call more than {max} times. Choose the final replacement instead.",
            { max: LIMITS.redirects },
          ),
        );
    }
  }
}
