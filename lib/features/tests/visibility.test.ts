// Guarantee 2, and that a role in one namespace counts in no other.

import { beforeAll, expect, test } from "vitest";

import { createShareLink } from "@/lib/features/agents/create-share-link";
import { listAuditEvents } from "@/lib/features/audit/list-audit-events";
import { createDraft } from "@/lib/features/authoring/drafts/create-draft";
import { proposeDraft } from "@/lib/features/authoring/proposals/propose-draft";
import { createInvitation } from "@/lib/features/identity/invitations/create-invitation";
import { listSkillStats } from "@/lib/features/insights/usage/list-skill-stats";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { createSource } from "@/lib/features/registry/sources/create-source";
import { updateConflicts } from "@/lib/features/routing/jobs/update-conflicts";
import { startRun } from "@/lib/features/runs/start-run";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { databasePool } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Operation } from "@/lib/platform/kernel/operation";
import { OPERATIONS } from "@/lib/surfaces/rest/routes";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill, senderSkill } from "@/lib/testing/files";
import { addNamespace, addPerson, reload } from "@/lib/testing/people";
import { addConnection, addSecret, givePreview } from "@/lib/testing/runs";
import { sampleInput } from "@/lib/testing/sample-input";
import { addLiveSkill, publish, work } from "@/lib/testing/skills";

withDatabase("file");

const operationNamed = (name: string) => OPERATIONS.find((operation) => operation.name === name)!;

type Place = {
  namespace: string;
  run: string;
  invitation: string;
  source: string;
  schedule: string;
  link: string;
  draft: string;
};
const places: Record<string, Place> = {
  missing: {
    namespace: "missing",
    run: "run_missing",
    invitation: "inv_missing",
    source: "src_missing",
    schedule: "sch_missing",
    link: "shr_missing",
    draft: "drf_missing",
  },
};

/** Every list but the audit log, which grows with the outsider's own refusals and has its own check below. */
const LISTS = OPERATIONS.filter(
  (operation) =>
    operation.kind === "query" &&
    operation.input.safeParse({}).success &&
    !operation.name.startsWith("audit."),
);
const listsFor = async (person: Person) => {
  const answers = LISTS.map(async (list) => [
    list.name,
    await execute(list, person, { q: "", minScore: 0 }).catch((error) => error.code),
  ]);
  return Object.fromEntries(await Promise.all(answers));
};

let outsider: Person;
let neighbour: Person;
let listsBefore: unknown;

async function furnish(namespace: string, visibility: "open" | "private") {
  await addNamespace(namespace, visibility);
  const admin = await addPerson(`admin:${namespace}`);
  const echo = await addLiveSkill(echoSkill({ tags: [`${namespace}-tag`] }), namespace);
  const sender = await addLiveSkill(senderSkill(), namespace);
  await publish(
    admin,
    { ...senderSkill({ description: "A second version." }), "assets/map.png": "made up" },
    { namespace },
  );
  await work(await execute(startRun, admin, { skill: echo }));
  const run = await givePreview(await execute(startRun, admin, { skill: sender }));
  await addConnection("chat", "https://10.0.0.8", namespace);
  await execute(setCollection, admin, { namespace, name: "kit", skills: [echo] });
  await addSecret("TOKEN", "made up", namespace);
  const invitation = await execute(createInvitation, admin, {
    email: `${namespace}@example.com`,
    roles: ["viewer"],
    namespace,
  });
  const source = await execute(createSource, admin, { namespace, url: "https://example.com/skills.git" });
  const schedule = await execute(createSchedule, admin, {
    skill: sender,
    cron: "0 0 1 1 *",
    timeZone: "UTC",
  });
  const draft = await execute(createDraft, admin, { namespace, name: "agenda" });
  await execute(proposeDraft, admin, { id: draft.id, title: "An agenda" });
  places[namespace] = {
    draft: draft.id,
    namespace,
    schedule: schedule.id,
    link: (await execute(createShareLink, admin, { namespace, expiresInDays: 1 })).id,
    source: source.id,
    run: run.id,
    invitation: invitation.id,
  };
  await runJob(updateConflicts);
}

beforeAll(async () => {
  await furnish("shared", "open");
  await addNamespace("own", "open");
  outsider = await addPerson("operator", "publisher", "approver", "admin:own");
  neighbour = await addPerson("admin:own");
  listsBefore = await listsFor(outsider);
  await furnish("hush", "private");
  outsider = await reload(outsider);
});

// First, since later tests load the open namespace's skills, and that is counted.
test("a private namespace changes no list, count or score for an outsider", async () => {
  expect(await listsFor(outsider)).toEqual(listsBefore);
  expect(await listsFor(await addPerson("auditor"))).toMatchObject({
    "skills.list": { total: 4 },
    "conflicts.list": { total: 6 },
  });
});

/** Values for the fields that name something in a place. What `id` names depends on the operation's subject. */
function fieldsAt(place: Place, subject: string): Record<string, unknown> {
  const { namespace, run, invitation, source, schedule, link, draft } = place;
  const ids: Record<string, string> = {
    runs: run,
    invitations: invitation,
    sources: source,
    schedules: schedule,
    standingApprovals: schedule,
    shareLinks: link,
    drafts: draft,
    proposals: draft,
  };
  return {
    namespace,
    skill: `${namespace}/sender`,
    version: "1.0.1",
    id: ids[subject],
    runId: run,
    scheduleId: schedule,
  };
}

/** For the operations whose input must be more than valid, or can't be made from its schema. */
function overridesAt({ namespace }: Place): Record<string, object> {
  return {
    "versions.diff": { to: "1.0.1" },
    "files.get": { path: "index.mjs" },
    "conflicts.dismiss": { other: "shared/echo" },
    "collections.get": { name: "kit" },
    "collections.delete": { name: "kit" },
    "collections.require": { name: "kit" },
    "connections.set": { name: "chat", url: "https://10.0.0.8" },
    "connections.try": { name: "chat" },
    "connections.remove": { name: "chat" },
    "secrets.remove": { name: "TOKEN" },
    "feedback.give": { version: "1.0.0" },
    "runs.getFile": { number: "1" },
    "schedules.create": { cron: "* * * * *", timeZone: "UTC" },
    "skills.upload": { archive: new Blob([]).stream() },
    "versions.publish": { candidates: [] },
    "versions.edit": { path: "SKILL.md" },
    "skills.deprecate": { replacement: "shared/echo" },
    "skills.organize": { addTags: ["mine"] },
    "skills.import": { url: "file:///nowhere" },
    "sources.create": { url: "https://example.com/skills.git" },
    "namespaces.getApprovalPolicy": { name: namespace },
    "namespaces.setApprovalPolicy": { name: namespace },
    "namespaces.simulateApprovalPolicy": { name: namespace },
    "approvalPolicies.getChoices": { name: namespace },
    "namespaces.configure": { name: namespace, visibility: "open" },
    "people.setRoles": { email: outsider?.email, roles: ["admin"] },
  };
}

/** Made from the operation's schema, so that a new operation is tested with no change to this file. */
function inputAt(operation: Operation, place: Place): object {
  const { name, input } = operation;
  return sampleInput(input, { ...fieldsAt(place, name.split(".")[0]!), ...overridesAt(place)[name] });
}

const refusalAt = (operation: Operation, person: Person, place: Place) =>
  execute(operation, person, inputAt(operation, place)).then(
    () => ({ code: "allowed", message: "" }),
    ({ code, message }) => ({
      code,
      message: message.replace(/run_\w+|inv_\w+|src_\w+|sch_\w+|shr_\w+|drf_\w+|hush|missing/, "…"),
    }),
  );

const hasTarget = ({ kind, target, input: { shape } }: Operation) =>
  kind === "mutation" || target || [shape.skill, shape.id].some((field) => field && !field.isOptional());
// An upload belongs to its token, and to no namespace.
const GUARDED = OPERATIONS.filter(
  (operation) =>
    hasTarget(operation) && operation.permission.includes(".") && !operation.name.startsWith("uploads."),
);
const IN_A_NAMESPACE = GUARDED.filter((each) =>
  JSON.stringify(inputAt(each, places.missing!)).includes("missing"),
);

test.each(IN_A_NAMESPACE)(
  "$name answers for a private namespace exactly as for a missing one",
  async (operation) => {
    const hidden = await refusalAt(operation, outsider, places.hush!);
    expect(hidden.code).toBe("not_found");
    expect(hidden).toEqual(await refusalAt(operation, outsider, places.missing!));
  },
);

test.each(GUARDED)("$name gives the admin of another namespace no more than a viewer", async (operation) => {
  const { code } = await refusalAt(operation, await reload(neighbour), places.shared!);
  // These places have no skill audit to read, and a viewer sees nobody else's draft.
  const isHidden =
    operation.name.startsWith("reports.") ||
    JSON.stringify(inputAt(operation, places.shared!)).includes("drf_");
  const forViewer = isHidden ? "not_found" : "allowed";
  expect(operation.permission === "skills.read" ? [forViewer] : ["forbidden", "not_found"]).toContain(code);
});

test("the admin of one namespace can change nothing across the instance", async () => {
  const { email } = outsider;
  const calls = {
    "namespaces.create": { name: "new", visibility: "open" },
    "people.setDisabled": { email, disabled: true },
    "people.setPassword": { email, password: "long enough" },
    "people.setRoles": { email, roles: ["admin"] },
    "invitations.create": { email: "new@example.com", roles: ["admin"] },
    "invitations.createFirst": {},
    "reports.setSchedule": { every: "never" },
    "retention.set": { days: 1 },
    "retention.preview": { days: 1 },
  };
  for (const [name, input] of Object.entries(calls)) {
    await expect(execute(operationNamed(name), outsider, input)).rejects.toMatchObject({ code: "forbidden" });
  }
});

test("naming a private namespace or skill in a filter finds nothing", async () => {
  for (const name of ["skills.list", "conflicts.list", "stats.listSkills"]) {
    expect((await execute(operationNamed(name), outsider, { namespace: "hush" })).items).toEqual([]);
  }
  expect((await execute(operationNamed("skills.list"), outsider, { q: "hush" })).items).toEqual([]);
  expect((await execute(listSkillStats, outsider, { skills: ["hush/echo"] })).items).toEqual([]);
  expect(
    (await execute(operationNamed("stats.getUsage"), outsider, { skill: "hush/echo" })).total.calls,
  ).toBe(0);
  expect(JSON.stringify(await execute(listAuditEvents, outsider, { limit: 1000 }))).not.toContain("hush");
});

test("its members, and instance admins and auditors, do see it", async () => {
  for (const grant of ["viewer:hush", "admin", "auditor"] as const) {
    expect((await execute(getSkill, await addPerson(grant), { skill: "hush/echo" })).id).toBe("hush/echo");
  }
  // Seeing it as an auditor doesn't carry other roles in.
  await expect(
    execute(startRun, await addPerson("auditor", "operator"), { skill: "hush/echo" }),
  ).rejects.toMatchObject({ code: "forbidden" });
});

test("no list makes more queries as its rows grow", async () => {
  const pool = databasePool();
  const query = pool.query.bind(pool) as (...args: unknown[]) => unknown;
  let queries = 0;
  Object.assign(pool, { query: (...args: unknown[]) => (queries++, query(...args)) });
  const admin = await addPerson("admin");
  const countQueries = async () => {
    const [reader, counts] = [await reload(admin), new Map<string, number>()];
    // The first time also brings the index and the figures up to date.
    await listsFor(reader);
    for (const list of LISTS) {
      queries = 0;
      await execute(list, reader, { minScore: 0 }).catch(() => {});
      counts.set(list.name, queries);
    }
    return counts;
  };
  const before = await countQueries();
  await furnish("more", "open");
  expect(before.get("runs.list")).toBeGreaterThan(0);
  expect(await countQueries()).toEqual(before);
});
