// Filters that narrow the list of runs to those behind a usage metric.

import { z } from "zod";

import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import type { Prisma, Db } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { day, spanOf, today } from "@/lib/platform/kernel/days";
import { text } from "@/lib/platform/kernel/inputs";
import { allOf, type Message, msg, sentences } from "@/lib/platform/messages/message";

import { COMPLETED } from "../lifecycle/status";

const METRICS = {
  calls: { status: { in: [...COMPLETED] } },
  unsuccessful: { status: { in: COMPLETED.filter((status) => status !== "succeeded") } },
  decided: { approval: { decision: { not: null }, standingId: null } },
  first_tries: { isFirstTry: true },
  routed: { isRouted: true },
  in_tasks: { taskId: { not: null }, parentId: null },
} satisfies Record<string, Prisma.RunWhereInput>;

export type RunMetric = keyof typeof METRICS;
export const RUN_METRICS = Object.keys(METRICS) as RunMetric[];

/** For the metrics that count something other than runs. */
const DIFFERENCES: Partial<Record<RunMetric, Message>> = {
  first_tries: msg(
    "metric_counts_refused_tries",
    "The usage metric also counts first tries that were refused, which create no run.",
  ),
  routed: msg(
    "metric_counts_requests",
    "The usage metric counts routed requests, and not every request leads to a run.",
  ),
  in_tasks: msg(
    "metric_counts_tasks",
    "The usage metric counts the tasks that ended in the period, while this list shows the runs that ended in it.",
  ),
};

export const metricFilters = z.object({
  namespace: text(64).optional(),
  version: text(300).optional(),
  person: text(254).toLowerCase().optional().describe("The requester's email address"),
  client: text(64).optional(),
  kind: z.enum(RUN_METRICS).optional().describe("Only the runs that a usage metric counts"),
  error: text(64).optional().describe("An error's code"),
  from: day.optional().describe("Only runs that ended on this day or later"),
  to: day.optional(),
});

export async function toMetricFilter(
  db: Db,
  { namespace, version, person, client, kind, error, from, to }: z.output<typeof metricFilters>,
): Promise<Prisma.RunWhereInput> {
  const now = (from ?? to) && (await today(db));
  return {
    client,
    ...(namespace && { skill: { namespace } }),
    ...(version && { version: { number: version } }),
    ...(person && { requester: { email: person } }),
    ...(kind && { ...METRICS[kind], dryRun: false, isSnippet: false }),
    ...(error && { OR: withErrorCode(error) }),
    ...(now && { finishedAt: await spanOf(db, { ...now, from: from ?? "2000-01-01", to: to ?? now.day }) }),
  };
}

/** Usage counts an unsuccessful run that has no error code under its status. */
function withErrorCode(code: string): Prisma.RunWhereInput[] {
  const statuses = COMPLETED.filter((status) => status === code);
  return [{ errorCode: code }, { errorCode: null, status: { in: statuses } }];
}

/** Why this reader's list may show fewer runs than the metric counts; null if it shows them all. */
export function explainDifference(
  reader: Person,
  { kind, namespace, person, skill }: z.output<typeof metricFilters> & { skill?: string },
): Message | null {
  if (!kind) return null;
  const only = skill ? namespaceOf(skill) : namespace;
  const seesAll = namespacesWhere(reader, "runs.readAll", only);
  const limited = namespacesWhere(reader, "skills.read", only).filter((name) => !seesAll.includes(name));
  if (limited.length === 0 || person === reader.email) return DIFFERENCES[kind] ?? null;
  const hidden =
    seesAll.length > 0
      ? msg(
          "metric_runs_hidden_in",
          "The usage metric counts everyone's runs, but you can't see other people's runs in {namespaces}.",
          { namespaces: allOf(limited) },
        )
      : msg(
          "metric_runs_hidden",
          "The usage metric counts everyone's runs, but you can't see other people's runs.",
        );
  return sentences(hidden, DIFFERENCES[kind]);
}
