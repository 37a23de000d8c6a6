import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { isReportableTime, matchLoads, recordLoads, reportedSkillName } from "./internal/loads";

const event = z.object({
  skill: reportedSkillName.describe("Its id, or the name that the agent knows it by"),
  id: text(300).min(1).optional().describe("Yours for this use. A repeat is counted once."),
  client: text(50).min(1).toLowerCase().default("api"),
  at: z.iso
    .datetime({
      offset: true,
      error: issue(msg("field_not_time", "Must be a date and time, such as 2027-01-31T09:00:00Z.")),
    })
    .transform((written) => new Date(written))
    .refine(isReportableTime, issue(msg("load_time_out_of_range", "Must be within the last year.")))
    .optional(),
});

export const reportLoads = defineMutation({
  name: "usage.report",
  summary: "Report your uses of skills inside any agent. An event's other fields are dropped.",
  route: "POST /usage/loads",
  permission: "signedIn",
  tokenScope: "report",
  input: z.object({
    events: z.array(event).max(LIMITS.pageSize),
  }),
  output: z.object({ counted: z.number(), repeated: z.number() }),
  prepare: ({ events }, { db, person }) =>
    matchLoads(
      db,
      person,
      events.map(({ skill, id, ...others }) => ({ ...others, name: skill, eventId: id })),
    ),
  async handle({ events }, { tx, person, prepared }) {
    const counted = await recordLoads(tx, person, prepared);
    return { result: { counted, repeated: events.length - counted }, audit: null };
  },
});
