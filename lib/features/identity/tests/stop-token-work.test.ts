import { beforeEach, expect, test } from "vitest";

import { getRun } from "@/lib/features/runs/get-run";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { startRun } from "@/lib/features/runs/start-run";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill } from "@/lib/testing/files";
import { addPerson, throughToken } from "@/lib/testing/people";
import { addLiveSkill, approve, noticesTo, readRun, readStep, work } from "@/lib/testing/skills";

import { stopWorkOfEndedTokens } from "../jobs/stop-work-of-ended-tokens";
import { revokeToken } from "../tokens/revoke-token";

withDatabase();

let owner: Person;
let agent: Person;
let admin: Person;
beforeEach(async () => {
  [owner, admin] = [await addPerson("operator"), await addPerson("admin")];
  agent = await throughToken(owner);
  await addLiveSkill(echoSkill());
  await addLiveSkill(echoSkill({ name: "risky", risk: "high" }));
});

const start = (name: string, person = agent) => execute(startRun, person, { skill: `default/${name}` });
const expire = () => sql("UPDATE api_tokens SET expires_at = now() - interval '1 second'");

test.each([
  ["is revoked", () => execute(revokeToken, admin, { id: agent.token!.id }), "was revoked"],
  ["expires", () => expire().then(() => runJob(stopWorkOfEndedTokens)), "has expired"],
])(
  "a token's runs, chains and schedules end when it %s, and its owner's others go on",
  async (_, end, cause) => {
    await addLiveSkill(chainSkill([{ id: "first", skill: "echo" }]));
    const [waiting, queued, chain] = [
      await start("risky"),
      await start("echo"),
      await work(await start("chain")),
    ];
    const other = await start("echo", owner);
    const schedule = await execute(createSchedule, agent, {
      skill: "default/echo",
      cron: "@daily",
      timeZone: "UTC",
    });
    await end();

    const reason = `The API token “agent” ${cause}.`;
    for (const { id } of [waiting, queued, chain, await readStep(chain, "first")])
      expect(await readRun(id)).toMatchObject({ status: "cancelled", cancellation: { reason } });
    expect(await execute(getSchedule, owner, { id: schedule.id })).toMatchObject({
      status: "stopped",
      problem: reason,
    });
    expect((await readRun(other.id)).status).toBe("queued");
    expect(await noticesTo(owner)).toContain(
      "The API token “agent” is no longer valid, and 3 unfinished runs were cancelled",
    );
  },
);

test("from the moment that a token expires, none of its runs is approved or started", async () => {
  const steps = [
    { id: "first", skill: "echo" },
    { id: "second", skill: "echo", needs: ["first"] },
  ];
  await addLiveSkill(chainSkill(steps));
  const [waiting, queued, chain] = [
    await start("risky"),
    await start("echo"),
    await work(await start("chain")),
  ];
  await work(await readStep(chain, "first"));
  await expire();

  const message = "The API token “agent” has expired.";
  expect((await execute(getRunOptions, admin, { id: waiting.id })).cannotApprove).toBe(message);
  await expect(approve(admin, waiting)).rejects.toThrow(message);
  expect(await work(queued)).toMatchObject({ status: "failed", error: { code: "forbidden", message } });
  await work(await readStep(await readRun(chain.id), "second"));
  expect(await readRun(chain.id)).toMatchObject({
    status: "failed",
    error: { message: expect.stringContaining(message) },
  });
});

test("a request that is waiting as its token is revoked gets no result", async () => {
  const run = await start("echo", owner);
  const answer = execute(getRun, agent, { id: run.id, waitSeconds: 60 }).catch((error) => error);
  await expect
    .poll(() =>
      sql("SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'"),
    )
    .toHaveLength(1);
  await execute(revokeToken, owner, { id: agent.token!.id });
  expect((await work(run)).status).toBe("succeeded");
  expect(await answer).toMatchObject({ code: "unauthenticated" });
});
