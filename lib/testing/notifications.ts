import { onTestFinished, vi } from "vitest";
import type { z } from "zod";

import { createWebhook } from "@/lib/features/notifications/create-webhook";
import { sendDeliveries } from "@/lib/features/notifications/jobs/send-deliveries";
import { listDeliveries } from "@/lib/features/notifications/list-deliveries";
import { notify } from "@/lib/features/notifications/shared/notify";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { type Message, verbatim } from "@/lib/platform/messages/message";

import { sql } from "./database";
import { startWeb } from "./servers";

export const NOTICE = {
  kind: "approval_needed",
  namespace: "default",
  title: verbatim("A run needs approval"),
  link: "/approvals?run=run_1",
} as const;
export const LINK = "http://127.0.0.1:3000/approvals?run=run_1";
const realTimeout = AbortSignal.timeout.bind(AbortSignal);
const PATH = "/hooks/made-up-path?access_token=made-up-token";

type Changes = Partial<Omit<Parameters<typeof notify>[2], "title" | "body">> & {
  title?: Message | string;
  body?: string;
};

export function tell({ title = NOTICE.title, body, ...changes }: Changes = {}, ...people: Person[]) {
  return notify(
    database(),
    people.map(({ id }) => id),
    {
      ...NOTICE,
      ...changes,
      title: typeof title === "string" ? verbatim(title) : title,
      body: body ? verbatim(body) : null,
    },
  );
}

export async function addWebhook(
  fields: Partial<z.input<typeof createWebhook.input>> = {},
  server: Parameters<typeof startWeb>[0] = {},
) {
  const web = await startWeb(server);
  const webhook = await execute(createWebhook, COMMAND_LINE, {
    name: "Team",
    url: web.url + PATH,
    ...fields,
  });
  return { ...webhook, ...web, bodies: (): any[] => web.received.map(({ body }) => JSON.parse(body)) };
}

export const deliver = () => runJob(sendDeliveries);

/** Replaces the time that a receiver has to answer, for the rest of the test. */
export function setSendTimeout(ms: number): void {
  const spy = vi.spyOn(AbortSignal, "timeout").mockImplementation(() => realTimeout(ms));
  onTestFinished(() => spy.mockRestore());
}

export const deliveries = async (filter = {}) => (await execute(listDeliveries, COMMAND_LINE, filter)).items;
export const skipTheWait = () => sql("UPDATE deliveries SET due_at = now() WHERE status = 'pending'");
