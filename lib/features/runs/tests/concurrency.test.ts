import { expect, test } from "vitest";

import { manifestOf, withSkill } from "@/lib/features/registry/shared/versions";
import { database } from "@/lib/platform/database/database";
import { execute } from "@/lib/platform/kernel/execute";
import { runsInQueue, race, withDatabase } from "@/lib/testing/database";
import { runRecoveryJobs } from "@/lib/testing/jobs";
import { addPerson } from "@/lib/testing/people";
import { pythonSkill, runnerOf } from "@/lib/testing/runs";
import { addLiveSkill, work } from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { withConcurrencySlot } from "../execution/concurrency";
import { claimRun } from "../execution/internal/claim-run";
import { startRun } from "../start-run";

withDatabase();

test("of four claims at once two are taken, and a run that ends wakes the one that has waited longest", async () => {
  const [skill, operator] = [
    await addLiveSkill(pythonSkill({ executor: { concurrency: 2 } }, "pass")),
    await addPerson("operator"),
  ];
  const ids: string[] = [];
  while (ids.length < 4) ids.push((await execute(startRun, operator, { skill })).id);
  const { won } = await race(
    "runs",
    ids.map((id) => () => claimRun(id)),
  );
  const taken = won.flatMap((claim) => claim?.run.id ?? []);
  expect(taken).toHaveLength(2);

  const [next, last] = ids.filter((id) => !taken.includes(id));
  expect(await work({ id: next! })).toMatchObject({ status: "queued", attempts: 0 });
  await execute(cancelRun, operator, { id: taken[0]! });
  expect((await work({ id: next! })).status).toBe("succeeded");
  expect(await runsInQueue()).toEqual([last]);
});

test("a held run gets no turn until there is room, even if nobody passes that room on", async () => {
  const skill = await addLiveSkill(pythonSkill({ executor: { concurrency: 1 } }, "pass"));
  const operator = await addPerson("operator");
  const ids: string[] = [];
  while (ids.length < 3) ids.push((await execute(startRun, operator, { skill })).id);
  for (const id of ids) await claimRun(id);
  await runRecoveryJobs();
  expect(await runsInQueue()).toEqual([]);

  await execute(cancelRun, operator, { id: ids[0]! });
  await runRecoveryJobs();
  await runRecoveryJobs();
  expect(await runsInQueue()).toEqual([ids[1]]);
});

test("code with no stored run, as in an evaluation, shares the skill's slots with its runs", async () => {
  const skill = await addLiveSkill(pythonSkill({ executor: { concurrency: 1 } }, "pass"));
  const operator = await addPerson("operator");
  const manifest = manifestOf(await database().version.findFirstOrThrow(withSkill));
  const { id } = await execute(startRun, operator, { skill });
  const inSlot = (act: () => Promise<unknown>) =>
    withConcurrencySlot(skill, { manifest, signal: AbortSignal.abort() }, act);
  await inSlot(async () => {
    await expect(inSlot(async () => {})).rejects.toThrow("aborted");
    expect(await claimRun(id)).toBeNull();
  });
  expect(await runsInQueue()).toEqual([id]);
  await claimRun(id);
  await expect(inSlot(async () => {})).rejects.toThrow("aborted");
});

test("a run doesn't wait for ever for a fallback that needs its own place", async () => {
  const fields = { executor: { concurrency: 1 }, fallback: { skill: "probe", message: "Later." } };
  expect((await (await runnerOf(pythonSkill(fields, "1 / 0")))()).status).toBe("degraded");
});

test("a fallback that was held runs in its parent's place, since such parents can fill a worker", async () => {
  const operator = await addPerson("operator");
  const limited = await addLiveSkill(pythonSkill({ name: "limited", executor: { concurrency: 1 } }, "pass"));
  const skill = await addLiveSkill(pythonSkill({ fallback: { skill: "limited" } }, "1 / 0"));
  const { id } = await execute(startRun, operator, { skill: limited });
  await claimRun(id);
  const parent = work(await execute(startRun, operator, { skill }));
  await expect.poll(() => database().run.count({ where: { heldAtLimit: 1 } })).toBe(1);
  await execute(cancelRun, operator, { id });
  await runRecoveryJobs();
  expect(await parent).toMatchObject({ status: "degraded", fallback: { kind: "skill" } });
});
