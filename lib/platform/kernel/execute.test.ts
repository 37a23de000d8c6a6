import { describe, expect, test, vi } from "vitest";
import { z } from "zod";

import { getRun } from "@/lib/features/runs/get-run";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import { auditTrail, dumpTables, runsInQueue, sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson, throughToken, tokenFor } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { addLiveSkill, work } from "@/lib/testing/skills";

import { execute } from "./execute";
import { defineMutation } from "./operation";

withDatabase();

const breakInserts = (table: string) =>
  sql(`CREATE TRIGGER broken BEFORE INSERT ON ${table} EXECUTE FUNCTION refuse_change('the disk is full')`);

describe("guarantee 11: a change, its audit row and any run that it queues commit together", () => {
  test("all three are there after a run is started", async () => {
    const operator = await throughToken(await addPerson("operator"));
    const run = await execute(startRun, operator, { skill: await addLiveSkill(echoSkill()) });
    expect(await runsInQueue()).toEqual([run.id]);
    expect(await auditTrail(run.id)).toMatchObject([
      {
        action: "runs.start",
        actor: operator.email,
        token: expect.stringContaining("agent"),
        skill: "default/echo",
        refusal: null,
      },
    ]);
  });

  test.each(["audit_events", "runs"])("none is there if %s can't be written", async (table) => {
    const [operator, skill] = [await addPerson("operator"), await addLiveSkill(echoSkill())];
    const before = await auditTrail();
    await breakInserts(table);
    await expect(execute(startRun, operator, { skill })).rejects.toThrow("the disk is full");
    expect([await database().run.count(), await runsInQueue(), await auditTrail()]).toEqual([0, [], before]);
  });

  test("a refused change and a forbidden read are audited", async () => {
    const [viewer, skill] = [await addPerson("viewer"), await addLiveSkill(echoSkill())];
    await expect(execute(startRun, viewer, { skill })).rejects.toThrow("requires the Operator");
    await expect(execute(getRun, viewer, { id: "run_1" })).rejects.toThrow("requires the Operator");
    expect((await auditTrail()).slice(-2)).toMatchObject([
      { action: "runs.start", actor: viewer.email, target: skill, refusal: "forbidden" },
      { action: "runs.get", actor: viewer.email, target: "run_1", refusal: "forbidden" },
    ]);
  });

  test("the database keeps the audit log append-only", async () => {
    await addLiveSkill(echoSkill());
    for (const statement of [
      "UPDATE audit_events SET actor = 'x'",
      "DELETE FROM audit_events",
      "TRUNCATE audit_events",
    ]) {
      await expect(sql(statement)).rejects.toThrow("append-only");
    }
  });
});

describe("guarantee 12: no secret or stack leaves", () => {
  test("a fault answers with a reference, and the log has its cause in one line", async () => {
    const [token, skill] = [await tokenFor(await addPerson("operator")), await addLiveSkill(echoSkill())];
    await breakInserts("runs");
    const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const { status, headers, body } = await rest(bearer(token), "POST /runs", {
      skill,
      input: { note: "private words" },
    });
    const logged = written.mock.calls.join();
    written.mockRestore();

    const [reference] = /err_\w+/.exec(body.detail)!;
    expect([status, body.detail]).toEqual([
      500,
      `Something went wrong. Search the server log for ${reference}.`,
    ]);
    expect(JSON.parse(logged)).toEqual({
      level: 50,
      time: expect.any(String),
      request: headers.get("x-request-id"),
      reference,
      msg: expect.stringContaining("the disk is full"),
    });
    expect(logged).not.toMatch(new RegExp(`${token}|private words|\\.ts:`));
  });

  test("the audit log has digests of a run's input and result, never the payloads", async () => {
    const skill = await addLiveSkill(echoSkill());
    const run = await work(
      await execute(startRun, await addPerson("operator"), { skill, input: { note: "private words" } }),
    );
    expect(run.result?.data).toEqual({ note: "private words" });
    const rows = await dumpTables("audit_events");
    expect(rows).toMatch(/inputDigest.*resultDigest/);
    expect(rows).not.toContain("private words");
  });
});

test("a mutation that forgets to authorize commits nothing", async () => {
  const careless = defineMutation({
    name: "careless",
    summary: "",
    permission: "skills.publish",
    input: z.object({}),
    output: z.null(),
    target: () => "",
    handle: async (_, { tx }) => (
      await tx.namespace.create({ data: { name: "made" } }),
      { result: null, audit: {} }
    ),
  });
  await expect(execute(careless, await addPerson("publisher:default"), {})).rejects.toThrow(
    "did not authorize",
  );
  expect(await database().namespace.count({ where: { name: "made" } })).toBe(0);
});
