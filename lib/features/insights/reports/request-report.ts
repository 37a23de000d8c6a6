import { z } from "zod";

import { today } from "@/lib/platform/kernel/days";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { queueReport } from "./shared/queue-report";

export const requestReport = defineMutation({
  name: "reports.request",
  summary: "Request an audit of every live skill over the last 30 days.",
  route: "POST /reports",
  permission: "skills.publish",
  input: z.object({}),
  output: z.object({ id: z.string() }),
  async handle(_, { tx, authorize, person }) {
    await authorize({ namespace: null });
    const { id } = await queueReport(tx, (await today(tx)).day, person.name);
    return { result: { id }, audit: { target: id } };
  },
});
