// Approvals that have no finished dry run to take their package versions from.

import { expect, test } from "vitest";

import { setSkillPolicy } from "@/lib/features/approvals/policies/set-approval-policy";
import { grantStandingApproval } from "@/lib/features/approvals/standing/grant-standing-approval";
import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { fireSchedules } from "@/lib/features/schedules/jobs/fire-schedules";
import { database, type Db } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { offerWheels } from "@/lib/testing/packages";
import { addPerson } from "@/lib/testing/people";
import { announceThisMachine, approveAndRun, pythonSkill } from "@/lib/testing/runs";
import { setEnv } from "@/lib/testing/servers";
import { addLiveSkill, approve, readRun, work, workAll } from "@/lib/testing/skills";

import { abandonRun } from "../execution/abandon-run";
import { claimRun } from "../execution/internal/claim-run";
import { requestRun } from "../lifecycle/create-run";
import { listRuns } from "../list-runs";
import { bindRecordedPackages } from "../packages/shared/bind-recorded-packages";
import { unsafeGetRun } from "../shared/stored-run";
import { forSnippet } from "../snippets/shared/snippet-version";
import { startRun } from "../start-run";

withDatabase();

const YAML = [{ versions: ["pyyaml==1.0"] }];

async function setUp(fields: object, code = "import yaml\nreturn yaml.WORD") {
  await offerWheels({ pyyaml: { "yaml.py": "WORD = 'hello'" }, lxml: { "lxml.py": "" } });
  await announceThisMachine();
  const [admin, operator] = [await addPerson("admin"), await addPerson("operator")];
  const skill = await addLiveSkill(pythonSkill(fields, code));
  const request = async (snippet?: string) => {
    const version = (await unsafeFindVersion(database(), skill))!;
    const input = snippet ? { language: "python", code: snippet } : {};
    const asked = {
      version: snippet ? forSnippet(version, input) : version,
      pinned: false,
      input,
      dryRun: false,
    };
    return (await database().$transaction((tx) => requestRun(tx, operator, asked))).result;
  };
  return { admin, operator, skill, request };
}

test("a worker resolves packages before the request opens, also for a policy that is set while the run is queued", async () => {
  const { admin, skill, request } = await setUp({ name: "gated" });
  const early = await request();
  await execute(setSkillPolicy, admin, { skill, rules: [{ decision: "ask" }] });
  const interrupted = await request();
  expect(interrupted).toMatchObject({ previewing: true, approval: null });
  await claimRun(interrupted.id);
  await database().$transaction((tx) => abandonRun(tx, interrupted.id));
  expect(await unsafeGetRun(database(), interrupted.id)).toMatchObject({ status: "lost", approval: null });

  const waiting = await workAll(early);
  expect(waiting).toMatchObject({ status: "waiting_approval", approval: { preview: { packages: YAML } } });
  expect((await request()).approval?.preview.packages).toMatchObject(YAML);
  expect((await approveAndRun(waiting)).result?.data).toBe("hello");
});

test("a snippet's request binds its packages, or fails if they can't be installed", async () => {
  const { admin, request } = await setUp({ name: "plain", risk: "high" }, "pass");
  await execute(configureNamespace, admin, { name: "default", allowSnippets: true });
  expect((await work(await request("import yaml"))).approval?.preview).toMatchObject({
    complete: true,
    packages: YAML,
  });
  expect(await work(await request("import numpy"))).toMatchObject({
    error: { code: "dependency_error" },
    approval: null,
  });
});

test("a skill without packages needs no query to bind them", async () => {
  const { skill } = await setUp({ name: "bare" }, "import json");
  const version = (await unsafeFindVersion(database(), skill))!;
  expect(await bindRecordedPackages({} as Db, { version, input: {} })).toEqual({
    bound: {},
    needsWorker: false,
  });
});

test("a standing approval covers only the packages that it showed", async () => {
  const { admin, operator, skill } = await setUp({ name: "nightly", risk: "high" });
  const { id } = await execute(createSchedule, operator, { skill, cron: "@daily", timeZone: "UTC" });
  const readOffer = async () => (await execute(getSchedule, admin, { id })).offer!;
  const fire = async () => {
    await sql("UPDATE schedules SET next_at = now() - interval '30 days'");
    await runJob(fireSchedules);
    return workAll((await execute(listRuns, admin, { schedule: id })).items[0]!);
  };
  await workAll({ id: (await readOffer()).run });
  const { digest, covered } = await readOffer();
  expect(covered).toMatchObject([{ packages: YAML }]);
  const endsAt = new Date(Date.now() + 86_400_000).toISOString();
  await execute(grantStandingApproval, admin, { id, digest, cap: 5, endsAt });
  expect((await fire()).status).toBe("succeeded");

  setEnv("SKILLYARD_PYTHON_PACKAGES", "lxml");
  expect(await fire()).toMatchObject({
    status: "waiting_approval",
    approval: { outside: "This run's packages differ from those that were approved." },
  });
  expect((await readOffer()).isCovered).toBe(false);
});

test("a dry run that ends before its packages are installed opens no request", async () => {
  const { request } = await setUp({ name: "sender", permissions: ["inbox.send"] }, "pass");
  const skill = await addLiveSkill({
    "skill.json": JSON.stringify({ name: "needy", description: "Needs numpy.", permissions: ["inbox.send"] }),
    "executor.py": "import numpy",
  });
  const start = async () => execute(startRun, await addPerson("operator"), { skill });
  expect(await work(await start())).toMatchObject({ error: { code: "dependency_error" }, approval: null });

  const stop = async ({ id }: { id: string }) => {
    await claimRun(id);
    await database().$transaction((tx) => abandonRun(tx, id));
    return (await readRun(id)).status;
  };
  expect(await stop(await start())).toBe("lost");
  expect(await stop(await request())).toBe("waiting_approval");
});

test("a chain's approval lists its steps' packages, in nested chains too, and the steps get no others", async () => {
  const { operator } = await setUp({ name: "reader" });
  await addLiveSkill(chainSkill([{ id: "read", skill: "reader" }], { name: "inner" }));
  const skill = await addLiveSkill(chainSkill([{ id: "nested", skill: "inner" }], { risk: "high" }));
  const start = () => execute(startRun, operator, { skill });
  const approver = await addPerson("approver");

  const first = await start();
  expect(first.previewing).toBe(true);
  const [waiting, second] = [await work(first), await start()];
  for (const { approval } of [waiting, second]) expect(approval?.preview.packages).toMatchObject(YAML);

  // A newer resolution, which no worker could install.
  await sql(`INSERT INTO package_resolutions SELECT (jsonb_populate_record(r, jsonb_build_object(
    'position', 1, 'digest', 'newer', 'resolution', replace(resolution, '==1.0', '==9.0')))).* FROM package_resolutions r
    WHERE version_id IN (SELECT id FROM versions WHERE skill_id = 'default/reader')`);
  expect((await workAll(await approve(approver, waiting))).status).toBe("succeeded");

  setEnv("SKILLYARD_PYTHON_PACKAGES", "lxml");
  expect((await workAll(await approve(approver, second))).error?.message).toContain("approval doesn't list");
});
