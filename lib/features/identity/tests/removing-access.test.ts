import { expect, test } from "vitest";

import { startRun } from "@/lib/features/runs/start-run";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { ANONYMOUS, COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, sql, withDatabase } from "@/lib/testing/database";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { addStepSkills, preview } from "@/lib/testing/runs";
import { approve, readRun } from "@/lib/testing/skills";

import { setDisabled } from "../set-disabled";
import { setRoles } from "../set-roles";
import { actorOfToken } from "../shared/authenticate";

withDatabase();

test("the last admin stays, even when two remove each other at once", async () => {
  const [one, other] = [await addPerson("admin"), await addPerson("admin")];
  const demote = (by: typeof one, whom: typeof one) => () =>
    execute(setRoles, by, { email: whom.email, roles: [] });
  expect((await race("audit_events", [demote(one, other), demote(other, one)])).lost).toEqual(["conflict"]);
  const [{ email: last }] = await sql("SELECT email FROM users JOIN role_grants ON user_id = users.id");
  await expect(execute(setDisabled, COMMAND_LINE, { email: last, disabled: true })).rejects.toThrow(
    "at least one admin",
  );
});

test("disabling stops a person's tokens, schedules and runs, and enabling restarts only the tokens", async () => {
  await addStepSkills();
  const [admin, leaver] = [await addPerson("admin"), await addPerson("operator")];
  const token = await tokenFor(leaver);
  const waiting = await preview(leaver, "default/sender", { to: admin.email, text: "Hello" });
  const echo = { skill: "default/echo", input: {} };
  const runs = [waiting, await execute(startRun, leaver, echo), await execute(startRun, admin, echo)];
  const { id } = await execute(createSchedule, leaver, { ...echo, cron: "0 9 * * MON", timeZone: "UTC" });

  await execute(setDisabled, admin, { email: leaver.email, disabled: true });
  expect(await actorOfToken(token)).toEqual(ANONYMOUS);
  await execute(setDisabled, admin, { email: leaver.email, disabled: false });
  expect((await actorOfToken(token)).kind).toBe("person");
  expect(await Promise.all(runs.map(async (run) => (await readRun(run.id)).status))).toEqual([
    "cancelled",
    "cancelled",
    "queued",
  ]);
  await expect(approve(admin, waiting)).rejects.toMatchObject({ code: "already_decided" });
  expect(await execute(getSchedule, admin, { id })).toMatchObject({ status: "stopped", nextTimes: [] });
});
