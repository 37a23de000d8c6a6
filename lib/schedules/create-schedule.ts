import { z } from "zod";

import { digestOf } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { LIMITS } from "@/lib/base/limits";
import { databaseNow } from "@/lib/infra/database";
import { defineMutation } from "@/lib/kernel/operation";
import { skillReference } from "@/lib/registry/skill-id";
import { unsafeFindVersion } from "@/lib/registry/versions";

import { askForStandingApproval } from "./offer";
import { scheduleFields } from "./schedule-fields";
import { scheduleView, viewSchedule } from "./schedule-view";
import { tryOut } from "./start-scheduled";
import { findSchedule } from "./stored-schedule";
import { nextTimes } from "./timing";

export const createSchedule = defineMutation({
  name: "schedules.create",
  summary: "Have a skill run as you on a cron expression, in a time zone.",
  route: "POST /schedules",
  permission: "runs.start",
  input: z.object({
    ...scheduleFields,
    skill: skillReference,
    name: scheduleFields.name.optional(),
    input: scheduleFields.input.default({}),
  }),
  output: scheduleView,
  target: (input) => input.skill,
  async handle({ skill, name, input, ...timing }, { tx, authorize, person }) {
    const version = await authorize(unsafeFindVersion(tx, skill));
    if ((await tx.schedule.count({ where: { ownerId: person.id } })) >= LIMITS.schedules)
      throw new Refusal("too_large", `You have ${LIMITS.schedules} schedules, which is the limit.`);
    const id = newId("sch");
    await tx.schedule.createMany({
      data: {
        ...timing,
        id,
        name: name || version.name,
        skillId: version.skillId,
        reference: skill,
        input: JSON.stringify(input),
        ownerId: person.id,
        tokenId: person.token?.id,
        nextAt: nextTimes(timing, await databaseNow(tx), 1)[0],
      },
    });
    const schedule = (await findSchedule(tx, id, null))!;
    if ((await tryOut(tx, schedule)).needsApproval) await askForStandingApproval(tx, schedule);
    return {
      result: await viewSchedule(tx, id),
      audit: { target: id, after: { ...timing, skill, inputDigest: digestOf(input) } },
    };
  },
});
