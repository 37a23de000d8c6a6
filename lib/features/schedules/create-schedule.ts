import { z } from "zod";

import { requestStandingApproval } from "@/lib/features/approvals/standing/shared/request-standing-approval";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { databaseNow, takeLock } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { stringifyJson } from "@/lib/platform/json/json";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { scheduleFields } from "./internal/schedule-fields";
import { checkSchedule } from "./internal/start-scheduled";
import { scheduleView, viewSchedule } from "./shared/schedule-view";
import { findSchedule } from "./shared/stored-schedule";
import { nextTimes } from "./shared/timing";

export const createSchedule = defineMutation({
  name: "schedules.create",
  summary: "Create a schedule that runs a skill as you, on a cron expression in a time zone.",
  route: "POST /schedules",
  permission: "runs.start",
  input: z.object({
    ...scheduleFields,
    skill: skillReference,
    name: scheduleFields.name.optional(),
    input: scheduleFields.input.default({}),
    idempotencyKey: text(255).min(1).optional(),
  }),
  output: scheduleView,
  async handle({ skill, name, input, idempotencyKey, ...timing }, { tx, authorize, person }) {
    const version = await authorize(unsafeFindVersion(tx, skill));
    const terms = { ...timing, reference: skill, input: stringifyJson(input) };
    if (idempotencyKey) {
      await takeLock(tx, `schedule ${person.id} ${idempotencyKey}`);
      const earlier = await tx.schedule.findFirst({ where: { ownerId: person.id, idempotencyKey } });
      if (earlier && (await tx.schedule.count({ where: { id: earlier.id, ...terms } })) === 0)
        throw new Refusal(
          "idempotency_mismatch",
          msg("schedule_idempotency_key_reused", "This Idempotency-Key was used for a different request."),
        );
      if (earlier) return { result: await viewSchedule(tx, earlier.id), audit: null };
    }
    if ((await tx.schedule.count({ where: { ownerId: person.id } })) >= LIMITS.schedules)
      throw new Refusal(
        "too_large",
        msg(
          "too_many_schedules",
          "You have reached the limit of {limit, number} schedules. Delete one to create another.",
          { limit: LIMITS.schedules },
        ),
      );
    const id = newId("sch");
    await tx.schedule.createMany({
      data: {
        ...terms,
        id,
        idempotencyKey,
        name: name || version.name,
        skillId: version.skillId,
        ownerId: person.id,
        tokenId: person.token?.id,
        nextAt: nextTimes(timing, await databaseNow(tx), 1)[0],
      },
    });
    const schedule = (await findSchedule(tx, id, null))!;
    if ((await checkSchedule(tx, schedule)).needsApproval) await requestStandingApproval(tx, schedule);
    return {
      result: await viewSchedule(tx, id),
      audit: { target: id, after: { ...timing, skill, inputDigest: digestOf(input) } },
    };
  },
});
