// Which version a run gets: labels, canaries, tasks, rollbacks and the minimum.

import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";

import { downloadVersion } from "@/lib/features/registry/catalog/download-version";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { setLabel } from "@/lib/features/registry/releases/set-label";
import { setMinimumVersion } from "@/lib/features/registry/releases/set-minimum-version";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { publish, work } from "@/lib/testing/skills";

import { startRun } from "../start-run";

withDatabase();

const skill = "default/echo";
let publisher: Person;
beforeEach(async () => {
  publisher = await addPerson("publisher");
  await publish(publisher, echoSkill({ version: "1.0.0" }));
  await publish(publisher, echoSkill({ version: "2.0.0", parameters: { note: { type: "string" } } }), {
    hold: true,
  });
});
afterEach(() => vi.restoreAllMocks());

const versionFor = async (request: object = {}, person = publisher) =>
  (await execute(startRun, person, { skill, ...request })).version;
const release = (version: string, percent?: number) =>
  execute(releaseVersion, publisher, {
    skill,
    version,
    canary: percent === undefined ? null : { version: "2.0.0", percent },
  });

/** Draws that are spread evenly, in place of chance. */
function drawEvenly(count: number): void {
  let draw = 0;
  vi.spyOn(Math, "random").mockImplementation(() => (draw++ % count) / count);
}

describe("a canary", () => {
  test("takes its share of the runs that name no version and suit its schema", async () => {
    await release("1.0.0", 25);
    drawEvenly(20);
    const versions = [];
    for (let n = 0; n < 20; n++) versions.push(await versionFor());
    expect(versions.filter((version) => version === "2.0.0")).toHaveLength(5);

    await release("1.0.0", 100);
    expect([
      await versionFor({ skill: `${skill}@1.0.0` }),
      await versionFor({ input: { other: 1 } }),
    ]).toEqual(["1.0.0", "1.0.0"]);
  });

  test("must be another version, and reviewed", async () => {
    await expect(release("2.0.0", 10)).rejects.toThrow("can't be the live version");
    await publish(publisher, echoSkill({ version: "3.0.0", permissions: { allow: ["http.get"] } }));
    await expect(
      execute(releaseVersion, publisher, {
        skill,
        version: "1.0.0",
        canary: { version: "3.0.0", percent: 1 },
      }),
    ).rejects.toThrow("waiting for review");
  });

  test("is not changed from a page that has missed a release", async () => {
    await release("1.0.0", 10);
    await publish(publisher, echoSkill({ version: "1.0.1" }));
    const stale = {
      skill,
      version: "1.0.0",
      canary: { version: "2.0.0", percent: 20 },
      expected: { live: "1.0.0", canary: "2.0.0" },
    };
    await expect(execute(releaseVersion, publisher, stale)).rejects.toThrow("1.0.1 is now live");
  });

  test("ends when a newer version goes live, or when it is yanked", async () => {
    await release("1.0.0", 100);
    await publish(publisher, echoSkill({ version: "1.1.0" }));
    expect(await versionFor()).toBe("2.0.0");
    await publish(publisher, echoSkill({ version: "3.0.0" }));
    expect(await versionFor()).toBe("3.0.0");
    await release("1.1.0", 100);
    await execute(yankVersion, publisher, { skill, version: "2.0.0", reason: "Broken" });
    expect([await versionFor(), await database().canary.count()]).toEqual(["1.1.0", 0]);
  });
});

describe("a task", () => {
  const task = { taskId: "report 7" };

  test("stays on its version through a canary and a promotion, and is its requester's own", async () => {
    await versionFor(task);
    await release("1.0.0", 100);
    expect([await versionFor(task), await versionFor({ taskId: "another" })]).toEqual(["1.0.0", "2.0.0"]);
    await release("2.0.0");
    expect([
      await versionFor(task),
      await versionFor(),
      await versionFor(task, await addPerson("operator")),
    ]).toEqual(["1.0.0", "2.0.0", "2.0.0"]);
  });

  test.each<[string, () => Promise<unknown>, () => Promise<unknown>]>([
    ["a rollback", () => release("2.0.0"), () => release("1.0.0")],
    ["the end of its canary", () => release("1.0.0", 100), () => release("1.0.0")],
    [
      "a yank",
      () => release("2.0.0"),
      () => execute(yankVersion, publisher, { skill, version: "2.0.0", reason: "Broken" }),
    ],
  ])("leaves its version at %s, from the next request", async (_, begin, end) => {
    await begin();
    expect(await versionFor(task)).toBe("2.0.0");
    await end();
    expect([await versionFor(task), await versionFor()]).toEqual(["1.0.0", "1.0.0"]);
  });

  test("whose first runs start at once gets one version", async () => {
    await release("1.0.0", 50);
    drawEvenly(2);
    const { won } = await race(
      "task_pins",
      Array.from({ length: 4 }, () => () => versionFor(task)),
    );
    expect(won).toEqual(Array(4).fill(won[0]));
  });

  test("that begins during a rollback is not left on the version rolled back from", async () => {
    await release("2.0.0");
    const rollBack = async () => {
      // Only once the run has read the live version, and waits to pin it.
      await expect
        .poll(
          () =>
            database().$queryRaw`SELECT FROM pg_locks WHERE relation = 'task_pins'::regclass AND NOT granted`,
        )
        .toHaveLength(1);
      return (await release("1.0.0")).version;
    };
    await race("task_pins", [() => versionFor(task), rollBack]);
    expect(await versionFor(task)).toBe("1.0.0");
  });
});

test("a rollback leads to what was live before, never to a version that was itself rolled back from", async () => {
  await release("2.0.0");
  await release("1.0.0");
  await publish(publisher, echoSkill({ version: "3.0.0" }));
  expect((await execute(getSkill, publisher, { skill })).rollbackTo).toBe("1.0.0");
});

test("a label names a version until it is moved or removed, and a task stays where it began", async () => {
  const label = (version: string | null, name = "stable") =>
    execute(setLabel, publisher, { skill, label: name, version });
  const stable = { skill: `${skill}@stable` };
  await label("1.0.0");
  await versionFor({ ...stable, taskId: "a" });
  await label("2.0.0");
  expect([
    await versionFor(stable),
    await versionFor({ ...stable, taskId: "a" }),
    await versionFor({ skill: `${skill}@latest` }),
  ]).toEqual(["2.0.0", "1.0.0", "1.0.0"]);
  await label(null);
  await expect(versionFor(stable)).rejects.toMatchObject({ code: "not_found" });
  for (const name of ["v2", "live"])
    await expect(label("1.0.0", name)).rejects.toMatchObject({ code: "invalid_input" });
});

test("nothing below the minimum version loads: by name, by a task, from the queue, as a release or as a download", async () => {
  const minimum = (version: string | null) => execute(setMinimumVersion, publisher, { skill, version });
  const queued = await execute(startRun, publisher, { skill, taskId: "a" });
  await expect(minimum("2.0.0")).rejects.toThrow("1.0.0 is released");
  await release("2.0.0");
  await minimum("2.0.0");

  const old = { skill: `${skill}@1.0.0` };
  for (const attempt of [
    () => versionFor(old),
    () => release("1.0.0"),
    () => execute(downloadVersion, publisher, old),
  ]) {
    await expect(attempt()).rejects.toThrow("below the minimum version, 2.0.0");
  }
  expect([await versionFor({ taskId: "a" }), (await work(queued)).error?.code]).toEqual([
    "2.0.0",
    "unavailable",
  ]);
  await minimum(null);
  expect(await versionFor(old)).toBe("1.0.0");
});
