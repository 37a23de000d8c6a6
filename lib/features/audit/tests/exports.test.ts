import { text as readText } from "node:stream/consumers";

import { beforeEach, expect, test } from "vitest";

import { decideRun } from "@/lib/features/approvals/decide-run";
import { acceptInvitation } from "@/lib/features/identity/invitations/accept-invitation";
import { createInvitation } from "@/lib/features/identity/invitations/create-invitation";
import { setDisabled } from "@/lib/features/identity/set-disabled";
import { setRoles } from "@/lib/features/identity/set-roles";
import { getRun } from "@/lib/features/runs/get-run";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import { ANONYMOUS, COMMAND_LINE, type Person, SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { addNamespace, addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, restResponse } from "@/lib/testing/rest";
import { addStepSkills } from "@/lib/testing/runs";
import { addLiveSkill, approve, readStep, work, workAll } from "@/lib/testing/skills";

import { exportEvents } from "../export-events";
import { getLogWarning } from "../get-log-warning";
import { listAuditEvents } from "../list-audit-events";
import { sealEvents } from "../shared/seal-events";
import { verifyLog } from "../verify-log";

withDatabase();

let admin: Person;
beforeEach(async () => {
  admin = await addPerson("admin");
});

const download = async (route: string, reader = admin) =>
  restResponse(bearer(await tokenFor(reader)), `GET ${route}`);
async function rowsOf(route: string, reader = admin): Promise<any[]> {
  const text = await (
    await download(`${route}${route.includes("?") ? "&" : "?"}format=jsonl`, reader)
  ).text();
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

test("an export has every event that matches and that its reader may see, and users' text stays text", async () => {
  await addNamespace("hush", "private");
  const many = Array.from({ length: 2000 }, (_, at) => ({
    target: `${at}`,
    namespace: at < 3 ? "hush" : "default",
  }));
  await recordAudit(database(), SKILLYARD, "versions.yank", ...many);
  expect((await rowsOf("/audit/export?action=versions.yank")).map(({ target }) => target)).toEqual(
    many.map(({ target }) => target),
  );
  expect(await rowsOf("/audit/export?action=versions.yank", await addPerson("auditor:hush"))).toHaveLength(3);

  await recordAudit(database(), SKILLYARD, "tasks.update", { target: '=1+"周报"\n,x' }, { target: "a;=1" });
  const response = await download("/audit/export?action=tasks.update");
  const csv = Buffer.from(await response.arrayBuffer()).toString();
  expect(response.headers.get("content-disposition")).toContain("audit-log.csv");
  expect(csv).toMatch(/^\uFEFFid,at,actor,/);
  expect(csv).toContain(`,"'=1+""周报""\n,x",`);
  expect(csv).toContain(',"a;=1",');
});

test("the evidence has each high-risk run with who allowed it, and needs none of its payloads", async () => {
  await addStepSkills();
  const operator = await addPerson("operator");
  await work(await execute(startRun, operator, { skill: "default/echo" }));
  const digests = [];
  for (const decision of ["approve", "reject"] as const) {
    const { id } = await execute(startRun, operator, {
      skill: "default/sender",
      input: { to: admin.email, text: "Hi" },
    });
    const { approval } = await work({ id });
    digests.push(approval!.digest);
    const decided = await execute(decideRun, admin, {
      id,
      digest: approval!.digest,
      decision,
      reason: "理由",
      beyondPreview: decision === "approve",
    });
    if (decision === "approve") await work(decided);
  }
  await sql("UPDATE runs SET input = '{}', result = NULL; DELETE FROM effects; DELETE FROM approvals");
  const common = {
    skill: "default/sender",
    requester: operator.email,
    approver: admin.email,
    reason: "理由",
    selfConfirmed: false,
  };
  expect(await rowsOf("/audit/evidence/runs")).toMatchObject([
    {
      ...common,
      digest: digests[0],
      decision: "approve",
      status: "succeeded",
      effects: [{ capability: "inbox.send", target: admin.email, outcome: "delivered" }],
    },
    { ...common, digest: digests[1], decision: "reject", status: "rejected", effects: [] },
  ]);
  expect(await rowsOf("/audit/evidence/runs?until=2020-01-01T00:00:00Z")).toEqual([]);
});

test("the evidence has who held which role in a period, and who gave and ended it", async () => {
  const email = "ada@example.com";
  const { url } = await execute(createInvitation, admin, { email, roles: ["operator", "approver"] });
  await execute(
    acceptInvitation,
    { kind: "anonymous" },
    { secret: url!.split("/").at(-1)!, email, name: "Ada", password: "a made-up test password" },
  );
  await execute(setRoles, admin, { email, roles: ["publisher"], namespace: "default" });
  await execute(setRoles, admin, { email, roles: ["operator"] });
  const since = (await auditTrail(email)).at(-1)!.at.toISOString();
  await sql("SELECT pg_sleep(0.002)");
  await execute(setDisabled, COMMAND_LINE, { email, disabled: true });
  const held = async (query = "") =>
    (await rowsOf(`/audit/evidence/roles${query}`)).map((row) => [
      row.role,
      row.namespace,
      row.givenBy,
      row.endedBy,
    ]);
  expect(await held()).toEqual([
    ["operator", null, admin.email, "skillyard admin"],
    ["approver", null, admin.email, admin.email],
    ["publisher", "default", admin.email, "skillyard admin"],
  ]);
  expect((await held(`?since=${since}`)).map(([role]) => role)).toEqual(["operator", "publisher"]);
});

test("reading someone else's run is audited, once while its page stays open, and one's own is not", async () => {
  await addStepSkills();
  const operator = await addPerson("operator");
  const { id } = await execute(startRun, operator, { skill: "default/echo" });
  for (const reader of [operator, admin, admin]) await execute(getRun, reader, { id });
  expect((await auditTrail(id)).filter(({ action }) => action === "runs.read")).toMatchObject([
    { actor: admin.email },
  ]);
});

test("a failed verification stays in every export, and verifying and exporting are audited", async () => {
  const local = await addPerson("auditor:default");
  const event = { target: "run_1", namespace: "default", after: { needsApproval: true } };
  await recordAudit(database(), SKILLYARD, "runs.start", event);
  await recordAudit(database(), SKILLYARD, "people.create", { target: "a", after: { roles: ["viewer"] } });
  await sealEvents();
  expect(await rowsOf("/audit/evidence/runs")).toMatchObject([{ warning: null }]);
  await sql(`BEGIN; SET LOCAL session_replication_role = replica;
    UPDATE audit_events SET actor = 'someone else' WHERE target = 'run_1'; COMMIT`);
  await execute(verifyLog, admin, {});

  const warning = expect.stringMatching(/failed verification.*Event 1 was edited/);
  expect(await execute(getLogWarning, local, {})).toEqual({ warning });
  expect(await rowsOf("/audit/evidence/runs", local)).toMatchObject([{ warning }]);
  expect(await rowsOf("/audit/evidence/roles")).toMatchObject([{ warning }]);
  expect(await rowsOf("/audit/export?target=run_1")).toMatchObject([{ warning }]);
  const empty = await download("/audit/export?target=nothing");
  expect(empty.headers.get("content-disposition")).toContain("FAILED-VERIFICATION");
  expect((await auditTrail()).filter(({ action }) => action.startsWith("audit."))).toMatchObject([
    { action: "audit.exportRuns", actor: admin.email },
    { action: "audit.verify", actor: admin.email, after: { intact: false, firstBroken: "1" } },
    { action: "audit.exportRuns", actor: local.email },
    { action: "audit.exportRoles" },
    { action: "audit.export", after: { target: "run_1", format: "jsonl" } },
    { action: "audit.export" },
  ]);
});

test("a chain's history has its steps' approvals", async () => {
  await addStepSkills();
  const steps = [{ id: "send", skill: "default/sender", input: { to: admin.email, text: "Hi" } }];
  const chain = await workAll(
    await execute(startRun, await addPerson("operator"), { skill: await addLiveSkill(chainSkill(steps)) }),
  );
  const step = await readStep(chain, "send");
  await approve(admin, step);
  const { items } = await execute(listAuditEvents, admin, { target: chain.id, action: "runs.decide" });
  expect(items).toMatchObject([{ actor: admin.email, target: step.id }]);
});

test("in the console, a CSV file has its reader's headings and labels, and JSON Lines keeps its keys and codes", async () => {
  await recordAudit(database(), ANONYMOUS, "runs.cancel", { target: "run_x", refusal: "forbidden" });
  const read = async (format: "csv" | "jsonl") =>
    readText(
      (await execute(exportEvents, { ...admin, language: "zh-CN" }, { target: "run_x", format })).text,
    );
  expect(await read("csv")).toMatch(/^\uFEFF事件 ID,时间,操作者,.*,匿名用户,.*,没有权限,.*取消运行/s);
  expect(JSON.parse(await read("jsonl"))).toMatchObject({ actor: "anonymous", refusal: "forbidden" });
});
