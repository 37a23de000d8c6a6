import { z } from "zod";

import { storedGoldenCases } from "@/lib/engine/bundle/golden-cases";
import { lockAndFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { readStored } from "@/lib/platform/json/stored-json";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { routedRequest } from "../shared/routes";

/** An example is indexed. A golden case, which should or should not reach the skill, is never indexed. */
const kind = z.enum(["example", "should", "should_not"]);

export const keptView = z.object({ id: z.number(), text: z.string(), kind, modelWritten: z.boolean() });

export const keepRequest = defineMutation({
  name: "requests.keep",
  summary: "Save a request as a skill's example or golden case.",
  route: "POST /skills/{skill}/requests",
  permission: "skills.publish",
  input: z.object({ skill: skillId, text: routedRequest, kind, modelWritten: z.boolean().default(false) }),
  output: keptView,
  async handle({ skill, ...request }, { tx, authorize }) {
    const version = await authorize(lockAndFindVersion(tx, skill));
    const others = await tx.keptRequest.findMany({ where: { skillId: skill } });
    const { goldenCases } = await tx.version.findUniqueOrThrow({
      where: { id: version.id },
      select: { goldenCases: true },
    });
    const same = others.find(({ text }) => text === request.text);
    const isCase =
      (same && same.kind !== "example") ||
      readStored(storedGoldenCases, goldenCases).some(({ query }) => query === request.text);
    if (
      request.kind === "example"
        ? isCase
        : same?.kind === "example" || version.triggers.includes(request.text)
    ) {
      throw new Refusal(
        "conflict",
        isCase
          ? msg(
              "request_already_golden_case",
              "This request is already a golden case of {skill}. It can't also be an example, because the case would then only test itself.",
              { skill },
            )
          : msg(
              "request_already_example",
              "This request is already an example of {skill}. It can't also be a golden case, because the case would then only test itself.",
              { skill },
            ),
      );
    }
    if (!same && others.length >= LIMITS.goldenCases)
      throw new Refusal(
        "too_large",
        msg(
          "too_many_saved_requests",
          "{skill} has reached the limit of {max, number} saved requests. Remove one first.",
          { skill, max: LIMITS.goldenCases },
        ),
      );
    const kept = same
      ? await tx.keptRequest.update({ where: { id: same.id }, data: { kind: request.kind } })
      : await tx.keptRequest.create({ data: { skillId: skill, ...request } });
    // If it stayed a confirmed request, a golden case would test itself until the next hour.
    await tx.$executeRaw`
      UPDATE skills SET confirmed_routes = ARRAY(
        SELECT id FROM routes WHERE id = ANY(confirmed_routes) AND request <> ${request.text} ORDER BY number
      ) WHERE id = ${skill}`;
    await markSkillChanged(tx, skill, request.kind);
    return {
      result: kept,
      audit: { after: { id: kept.id, kind: kept.kind, modelWritten: kept.modelWritten } },
    };
  },
});

/** Updating the skill's row makes each process's catalog reload it. Only an example counts as a change of wording. */
export async function markSkillChanged(tx: Db, skill: string, changed: z.output<typeof kind>): Promise<void> {
  await tx.$executeRaw`UPDATE skills SET worded_at = CASE WHEN ${changed === "example"} THEN clock_timestamp() ELSE worded_at END WHERE id = ${skill}`;
}
