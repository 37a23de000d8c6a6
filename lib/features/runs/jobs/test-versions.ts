// Test cases are not stored as runs, and count in no metric.

import { readTestCases } from "@/lib/engine/bundle/test-cases";
import { latestSelfTest, sandboxObstacleFor } from "@/lib/engine/sandbox/self-test";
import { budgetObstacle } from "@/lib/features/insights/costs/shared/budget";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import { findMissingRequirements } from "@/lib/features/registry/shared/requirements";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import { manifestOf, type StoredVersion, withSkill } from "@/lib/features/registry/shared/versions";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { asRefusal } from "@/lib/platform/errors/errors";
import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { mapValues, type Message, msg, phrase } from "@/lib/platform/messages/message";

import { withConcurrencySlot } from "../execution/concurrency";
import { type TestCaseResult, runTestCase } from "../execution/dry-run";
import { loadDryRunSetup } from "../shared/dry-run-setup";
import { versionObstacle } from "../shared/start-rule";
import type { TestOutcome } from "../shared/tests-view";

const MAX_CASES = 100;
const MAX_PROBLEMS = 10;
const MAX_PROBLEM_LENGTH = 500;
/** How long until a version whose tests can't run yet is tried again. */
const RETRY_SECONDS = 60;

/** Tests one version at a time, so that a large import doesn't crowd out users' runs. */
export const testVersions = defineJob({
  name: "tests.run",
  summary: phrase("Run the test cases of versions that have passed review."),
  // If not even JavaScript passed the self-test, this worker has no sandbox, and leaves all tests to the others.
  due: async (db) => ((await latestSelfTest()).javascript ? [] : findDueVersions(db)),
  async prepare({ id }, { db, signal }) {
    if ((await findDueVersions(db, id)).length === 0) return null;
    const version = await db.version.findUniqueOrThrow({ where: { id }, ...withSkill });
    const manifest = manifestOf(version);
    const reason =
      versionObstacle(version)?.reason ??
      (manifest.chain &&
        msg(
          "tests_not_for_chains",
          "Chains have no test cases. Test a chain with a dry run, and each step's skill with its own cases.",
        ));
    if (reason) return { outcome: notRun(reason) };
    const { namespace } = version.skill;
    const findSpentBudget = async () =>
      manifest.grants.capabilities.includes("llm.chat") ? budgetObstacle(db, namespace) : null;
    const missing =
      (await findMissingRequirements(db, [{ namespace, manifest }]))[0] ?? (await findSpentBudget());
    if (missing) return { outcome: notRun(missing), retry: true };
    // Another worker's sandbox may be able to run this language.
    if (await sandboxObstacleFor(manifest.executor)) return { retry: true };
    const scope = { purpose: "test", namespace, skillId: version.skillId, versionId: id } as const;
    const outcome = await withModelUsage(scope, () => runCases(db, version, signal)).catch((error: unknown) =>
      notRun(asRefusal(error).reason),
    );
    // A case that the budget cut short says nothing about the version.
    const spent = outcome.cases.some(({ passed }) => !passed) && (await findSpentBudget());
    return spent ? { outcome: notRun(spent), retry: true } : { outcome };
  },
  async handle({ id }, { tx, prepared: { outcome, retry } }) {
    const now = await databaseNow(tx);
    await tx.versionTest.update({
      where: { versionId: id },
      data: {
        dueAt: retry ? new Date(now.getTime() + RETRY_SECONDS * 1000) : null,
        ...(outcome && { outcome: JSON.stringify(outcome), testedAt: now }),
      },
    });
  },
});

function findDueVersions(db: Db, id: string | null = null): Promise<JobItem[]> {
  return db.$queryRaw`
    SELECT v.id FROM version_tests t JOIN versions v ON v.id = t.version_id
    WHERE t.due_at <= now() AND v.state = 'ready' AND (${id}::text IS NULL OR v.id = ${id}) ORDER BY t.due_at`;
}

function notRun(reason: Message): TestOutcome {
  return { cases: [], reason };
}

async function runCases(db: Db, version: StoredVersion, signal: AbortSignal): Promise<TestOutcome> {
  const files = await loadVersionFiles(db, version.id);
  const setup = { ...(await loadDryRunSetup(db, version)), files, signal };
  const listed = readTestCases(files);
  if (listed.length > MAX_CASES)
    return notRun(
      msg("tests_too_many", "This version has more than the server's limit of {max} test cases.", {
        max: MAX_CASES,
      }),
    );
  const cases: TestCaseResult[] = [];
  for (const each of listed) {
    const { problems, ...result } = await withConcurrencySlot(version.skillId, setup, () =>
      runTestCase(setup, each),
    );
    cases.push({
      ...result,
      problems: problems
        .slice(0, MAX_PROBLEMS)
        .map((problem) => mapValues(problem, (text) => text.slice(0, MAX_PROBLEM_LENGTH))),
    });
  }
  return { cases, reason: null };
}
