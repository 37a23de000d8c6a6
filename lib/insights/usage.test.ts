import { beforeEach, expect, onTestFinished, test, vi } from "vitest";

import type { Person } from "@/lib/kernel/actor";
import { execute } from "@/lib/kernel/execute";
import { startRun } from "@/lib/runs/start-run";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addLiveSkill } from "@/lib/testing/skills";

import { getUsage } from "./get-usage";
import { listSkillStats } from "./list-skill-stats";

withDatabase();

let operator: Person;
let skill: string;
beforeEach(async () => {
  [operator, skill] = [await addPerson("operator"), await addLiveSkill(echoSkill())];
});

/** `at` is SQL for when it ended. */
async function addRun(status: string, { ms = 100, at = "now()", dryRun = false } = {}) {
  const { id } = await execute(startRun, operator, { skill, dryRun });
  await sql(
    `UPDATE runs SET status = $2, finished_at = ${at}, started_at = ${at} - $3 * interval '1 ms' WHERE id = $1`,
    id,
    status,
    ms,
  );
}

test("calls are the real runs that a worker took to an end", async () => {
  for (const ms of [100, 200, 300]) await addRun("succeeded", { ms });
  await addRun("failed", { ms: 400 });
  await addRun("timed_out", { ms: 1400 });
  await addRun("lost", { ms: 9_000_000 });
  for (const status of ["rejected", "expired", "cancelled", "running"]) await addRun(status);
  await addRun("succeeded", { dryRun: true });
  await addRun("succeeded", { at: "now() - interval '31 days'" });
  const unused = await addLiveSkill(echoSkill({ name: "unused" }));

  const figures = { calls: 6, loads: 0, succeeded: 3, successRate: 0.5, p50Ms: 300, p95Ms: 1200 };
  const { items } = await execute(listSkillStats, operator, {});
  expect(items).toMatchObject([
    { skill, ...figures },
    { skill: unused, calls: 0, successRate: null, p50Ms: null, daily: Array(30).fill(0) },
  ]);
  expect(items[0]!.daily.reduce((sum, calls) => sum + calls)).toBe(6);
  expect((await execute(getUsage, operator, { skill })).total).toEqual(figures);
  expect((await execute(getUsage, operator, { days: 90 })).total.calls).toBe(7);
});

test("days follow the server's time zone", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("TZ", "Asia/Shanghai");
  const [{ day }] = await sql(
    "SELECT to_char(now() AT TIME ZONE 'Asia/Shanghai' - interval '3 days', 'YYYY-MM-DD') AS day",
  );
  const midnight = `timestamptz '${day} 00:00+08'`;
  await addRun("failed", { at: `(${midnight} - interval '1 second')` });
  await addRun("succeeded", { at: midnight });

  const { days } = await execute(getUsage, operator, { days: 7 });
  const index = days.findIndex((each) => each.day === day);
  expect(days).toHaveLength(7);
  expect(days.slice(index - 1, index + 2).map((each) => each.successRate)).toEqual([0, 1, null]);
});
