import { z } from "zod";

import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { readNullable } from "@/lib/platform/json/stored-json";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";
import { storedMessage } from "@/lib/platform/messages/stored";

import { runnerObstacle } from "./start-rule";

const testCase = z.object({ file: z.string(), name: z.string(), passed: z.boolean() });

const testOutcome = z.object({
  cases: z.array(testCase.extend({ problems: z.array(storedMessage) })),
  /** Why the test cases have not been run. */
  reason: storedMessage.nullable(),
});

export type TestOutcome = z.output<typeof testOutcome>;

export const testsView = z.object({
  cases: z.array(testCase.extend({ problems: z.array(messageView) })),
  reason: messageView.nullable(),
  status: z.enum(["none", "not_run", "pending", "passed", "failed"]),
  testedAt: z.date().nullable(),
  mayRun: z.boolean(),
});

export type TestsView = z.output<typeof testsView>;

export async function viewTests(
  db: Db,
  version: StoredVersion,
  reader: Person,
): Promise<z.input<typeof testsView>> {
  const stored = await db.versionTest.findUnique({ where: { versionId: version.id } });
  const { cases, reason } = readNullable(testOutcome, stored?.outcome ?? null) ?? { cases: [], reason: null };
  const mayStart = runnerObstacle(reader, version) === null;
  // A problem quotes what the skill read, so it is only for people who may run the skill or see its runs.
  const maySeeProblems = mayStart || can(reader, "runs.readAll", version.skill.namespace);
  const isReady = version.state === "ready";
  const isPending = isReady && stored?.dueAt && !stored.outcome;
  const outcome = cases.length === 0 ? "not_run" : cases.every(({ passed }) => passed) ? "passed" : "failed";
  return {
    status: !stored ? "none" : isPending ? "pending" : outcome,
    reason:
      stored && version.state === "in_review"
        ? msg("tests_wait_for_review", "Tests run once this version has passed review.")
        : reason,
    testedAt: stored?.outcome ? stored.testedAt : null,
    cases: cases.map((each) => (maySeeProblems ? each : { ...each, problems: [] })),
    mayRun: stored !== null && isReady && mayStart && can(reader, "skills.publish", version.skill.namespace),
  };
}
