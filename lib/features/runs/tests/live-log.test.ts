import { expect, test } from "vitest";

import { database } from "@/lib/platform/database/database";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addLiveSkill, readRun, work } from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { followRun } from "../follow-run";
import { getRun } from "../get-run";
import { withLiveLog } from "../shared/log-parts";
import { viewDigestOf } from "../shared/view-digest";
import { startRun } from "../start-run";

withDatabase();

const CODE = `export async function main() {
  process.on("SIGUSR2", () => console.log("第二 😀"));
  console.log(process.pid, "😀");
  await new Promise((wake) => setTimeout(wake, 600_000));
}`;

test("a log is stored in parts, a follower gets only what is new, and a cancelled run keeps it whole", async () => {
  const [operator, other] = [await addPerson("operator"), await addPerson("operator")];
  const skill = await addLiveSkill(echoSkill({}, CODE));
  const { id } = await execute(startRun, operator, { skill, input: {} });
  const working = work({ id });
  await expect.poll(async () => (await readRun(id)).log).toContain("\n");
  const shown = await execute(getRun, operator, { id });
  const digest = viewDigestOf(shown);
  const follow = (logFrom: number, person = operator) =>
    execute(followRun, person, { id, digest, logFrom, waitSeconds: 60 });

  const next = follow(shown.log.length);
  process.kill(Number.parseInt(shown.log), "SIGUSR2");
  expect(await next).toEqual({ digest, log: "第二 😀\n" });
  const whole = `${shown.log}第二 😀\n`;
  expect(await follow(1)).toEqual({ digest, log: whole.slice(1) });
  expect(await sql("SELECT text FROM log_parts ORDER BY ends_at")).toEqual([
    { text: shown.log },
    { text: "第二 😀\n" },
  ]);
  await expect(follow(0, other)).rejects.toMatchObject({ code: "not_found" });

  const last = follow(whole.length);
  await execute(cancelRun, operator, { id });
  expect(await last).toEqual({ digest: expect.not.stringContaining(digest), log: "" });
  expect(await working).toMatchObject({ status: "cancelled", log: whole });
  expect(await sql("SELECT FROM log_parts")).toEqual([]);
  // As for a reader who found it running a moment before.
  expect((await withLiveLog(database(), { id, status: "running", log: "" })).log).toBe(whole);
});
