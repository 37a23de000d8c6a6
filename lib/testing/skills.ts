import { decideRun } from "@/lib/features/approvals/decide-run";
import type { UploadResult } from "@/lib/features/registry/publishing/publish-versions";
import { publishAll, uploadResults } from "@/lib/features/registry/publishing/shared/publish-all";
import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { executeRun } from "@/lib/features/runs/execution/execute-run";
import { withLiveLog } from "@/lib/features/runs/shared/log-parts";
import { type RunView, runView, toRunView } from "@/lib/features/runs/shared/run-view";
import { unsafeGetDetailedRun } from "@/lib/features/runs/shared/stored-run";
import { database, Prisma } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { readMessage } from "@/lib/platform/messages/stored";
import { inEnglish } from "@/lib/platform/messages/translator";

import { type Files, skillSource } from "./files";
import { addPerson } from "./people";

/** Publishes several skills, and words the results as the API does. */
export async function publishInEnglish(...args: Parameters<typeof publishAll>): Promise<UploadResult[]> {
  return uploadResults.parse({ items: await publishAll(...args) }).items;
}

/** Publishes one skill, and throws the message if it is refused. */
export async function publish(
  publisher: Person,
  files: Files,
  { namespace = "default", ...options }: { namespace?: string; hold?: boolean; replace?: boolean } = {},
) {
  const [result] = await publishInEnglish([skillSource(files)], {
    actor: publisher,
    namespace,
    name: "upload",
    optionsFor: () => options,
  });
  if ("error" in result!) throw new Error(result.error);
  return result!;
}

/** Publishes a skill and, if need be, has someone else review it. Returns its id. */
export async function addLiveSkill(files: Files, namespace = "default"): Promise<string> {
  const { skill, version, status } = await publish(await addPerson(`publisher:${namespace}`), files, {
    namespace,
  });
  if (status === "in_review") {
    const reviewer = await addPerson(`approver:${namespace}`);
    await execute(reviewVersion, reviewer, { skill, version, decision: "approve" });
    // So that the test alone says who the approvers are.
    await database().roleGrant.deleteMany({ where: { userId: reviewer.id } });
  }
  return skill;
}

export function approve(approver: Person, run: RunView) {
  return execute(decideRun, approver, { id: run.id, digest: run.approval!.digest, decision: "approve" });
}

export async function readRun(id: string): Promise<RunView> {
  return runView.parse(toRunView(await withLiveLog(database(), await unsafeGetDetailedRun(database(), id))));
}

/** Does what a worker does with a queued run, in the real sandbox, and returns the run as it then is. */
export async function work(
  { id }: { id: string },
  shutdown = new AbortController().signal,
): Promise<RunView> {
  await executeRun(id, shutdown);
  return readRun(id);
}

/** The messages that skills have sent to a person. */
export async function messagesTo({ id }: Person) {
  const notifications = await database().notification.findMany({
    where: { userId: id, link: null },
    orderBy: { createdAt: "asc" },
  });
  return notifications.map(({ body }) => body && inEnglish(readMessage(body)));
}

/** The titles of a person's notifications, oldest first. */
export async function noticesTo({ id }: Person) {
  return (
    await database().notification.findMany({ where: { userId: id }, orderBy: { createdAt: "asc" } })
  ).map(({ title }) => inEnglish(readMessage(title)));
}

/** Does what workers would until no run is queued, but for those that `held` names by their steps. Returns this run as it then is. */
export async function workAll({ id }: { id: string }, ...held: string[]): Promise<RunView> {
  for (;;) {
    const queued = await database().run.findMany({
      where: { status: "queued" },
      select: { id: true, stepId: true },
    });
    const due = queued.filter(({ stepId }) => !held.includes(stepId ?? ""));
    if (due.length === 0) return readRun(id);
    await Promise.all(due.map((run) => work(run)));
  }
}

export function readStep(chain: RunView, step: string): Promise<RunView> {
  return readRun(chain.steps.find(({ id }) => id === step)!.run!);
}

export const statusesOf = ({ steps }: RunView) =>
  Object.fromEntries(steps.map(({ id, status }) => [id, status]));

/** Stored notifications, oldest first, in English. */
export async function notificationsIn(where: Prisma.NotificationWhereInput = {}) {
  const rows = await database().notification.findMany({ where, orderBy: { createdAt: "asc" } });
  return rows.map((row) => ({
    ...row,
    title: inEnglish(readMessage(row.title)),
    body: row.body && inEnglish(readMessage(row.body)),
  }));
}
