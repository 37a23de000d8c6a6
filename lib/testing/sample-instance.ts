// Made-up data of every kind that people put in, caught with work still to do. The backups' tests use it.

import { buffer } from "node:stream/consumers";

import { createShareLink } from "@/lib/features/agents/create-share-link";
import { getSharedIndex } from "@/lib/features/agents/get-shared-index";
import { recordInstall } from "@/lib/features/agents/installs/record-install";
import { fetchMarketplace } from "@/lib/features/agents/marketplace/fetch-marketplace";
import { reportLoads } from "@/lib/features/agents/report-loads";
import { setSkillPolicy } from "@/lib/features/approvals/policies/set-approval-policy";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { grantStandingApproval } from "@/lib/features/approvals/standing/grant-standing-approval";
import { sealEvents } from "@/lib/features/audit/shared/seal-events";
import { createDraft } from "@/lib/features/authoring/drafts/create-draft";
import { proposeDraft } from "@/lib/features/authoring/proposals/propose-draft";
import { addEvaluationCase } from "@/lib/features/evaluations/cases/add-evaluation-case";
import { giveFeedback } from "@/lib/features/feedback/give-feedback";
import { createUser } from "@/lib/features/identity/create-user";
import { setGroup } from "@/lib/features/identity/groups/set-group";
import { createInvitation } from "@/lib/features/identity/invitations/create-invitation";
import { createSignInLink } from "@/lib/features/identity/sign-in/create-sign-in-link";
import { countAttempt } from "@/lib/features/identity/sign-in/internal/attempts";
import { signIn } from "@/lib/features/identity/sign-in/sign-in";
import { signInThroughIssuer } from "@/lib/features/identity/sign-in/sign-in-through-issuer";
import { setBudget } from "@/lib/features/insights/costs/set-budget";
import { setPrices } from "@/lib/features/insights/costs/set-prices";
import { recordCall } from "@/lib/features/insights/costs/shared/record-call";
import { followUpFinding } from "@/lib/features/insights/reports/follow-up-finding";
import { generateReport } from "@/lib/features/insights/reports/jobs/generate-report";
import { queueReport } from "@/lib/features/insights/reports/shared/queue-report";
import { countUsage } from "@/lib/features/insights/usage/shared/count-usage";
import { createWebhook } from "@/lib/features/notifications/create-webhook";
import { setMailServer } from "@/lib/features/notifications/set-mail-server";
import { setFavourite } from "@/lib/features/registry/catalog/set-favourite";
import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { setLabel } from "@/lib/features/registry/releases/set-label";
import { createSource } from "@/lib/features/registry/sources/create-source";
import { dismissConflict } from "@/lib/features/routing/conflicts/dismiss-conflict";
import { keepRequest } from "@/lib/features/routing/golden-cases/keep-request";
import { runGoldenRound } from "@/lib/features/routing/jobs/golden-round";
import { updateConflicts } from "@/lib/features/routing/jobs/update-conflicts";
import { routeRequest } from "@/lib/features/routing/route-request";
import { testVersions } from "@/lib/features/runs/jobs/test-versions";
import { startRun } from "@/lib/features/runs/start-run";
import { updateTask } from "@/lib/features/runs/tasks/update-task";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { setRetention } from "@/lib/features/system/retention/set-retention";
import { database } from "@/lib/platform/database/database";
import { asRefusal } from "@/lib/platform/errors/errors";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { ANONYMOUS, COMMAND_LINE, type Person, SINGLE_SIGN_ON } from "@/lib/platform/kernel/actor";
import { today } from "@/lib/platform/kernel/days";
import { execute } from "@/lib/platform/kernel/execute";
import { loadPeople } from "@/lib/platform/kernel/people";
import { verbatim } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { madeUpEvaluationSql } from "./evaluations";
import { chainSkill } from "./files";
import { connectApp } from "./oauth";
import { addNamespace, addPerson, throughToken } from "./people";
import { addConnection, addSecret, addStepSkills, announceThisMachine, preview, pythonSkill } from "./runs";
import { addLiveSkill, approve, publish, work, workAll } from "./skills";

export const SAMPLE = {
  key: "a made-up key for tests",
  email: "admin@example.com",
  password: "a made-up test password",
  /** Signs in through the issuer. */
  member: "member@example.com",
  secret: "a made-up secret",
  /** What COPY has to escape, and its own end marker. */
  text: "季度报告 📈\ta\\b\r\n\\.\n\\N",
  bytes: Uint8Array.from({ length: 256 }, (_, byte) => byte),
};

const NOTES = "default/notes";
const ISSUER = "https://id.example.com";

export async function fillSampleInstance(): Promise<void> {
  const { email, password } = SAMPLE;
  await addNamespace("finance", "private");
  await execute(createUser, COMMAND_LINE, { email, name: "示例管理员", password, roles: ["admin"] });
  await execute(signIn, ANONYMOUS, { email, password });
  await countAttempt("password", "stranger@example.com");
  const admin = (await loadPeople(database(), { email }))[0]!;
  const [operator, approver] = [await addPerson("operator"), await addPerson("approver")];
  await announceThisMachine({ programs: [] });
  await database().jobStatus.create({
    data: { name: "sample", summary: writeMessage(verbatim("Made up.")) },
  });
  await database().jobLock.create({ data: { key: "sample all", holder: "made-up", expiresAt: new Date() } });
  await database().reservation.create({
    data: { id: "made-up", subject: "sample", amount: 1, expiresAt: new Date() },
  });

  await addSettings(admin);
  await addSingleSignOn();
  await execute(setGroup, admin, {
    name: "财务",
    members: [approver.email],
    roles: [{ role: "viewer", namespace: "finance" }],
  });
  await connectApp(operator);
  await addSkills(admin);
  await addHistory(await throughToken(operator));
  await addMarketplace(admin);
  await addReport(admin);
  await sealEvents();
  await addWorkInProgress(admin, operator, approver);
}

/** Nothing connects to any of these addresses, since no worker is started. */
async function addSettings(admin: Person): Promise<void> {
  await addSecret("API_KEY", SAMPLE.secret);
  await addConnection("sales", "postgresql://reader:made-up@db.example.com/sales");
  await execute(createWebhook, admin, { name: "Chat", url: "https://chat.example.com/hook" });
  await execute(setMailServer, admin, { url: "smtp://mail.example.com?from=skillyard@example.com" });
  await execute(createSource, admin, { url: "https://git.example.com/skills.git", everyMinutes: null });
  await execute(createInvitation, admin, { email: "newcomer@example.com", roles: ["viewer"] });
  await execute(setRetention, admin, { days: 3650 });
  await execute(setPrices, admin, {
    currency: "CNY",
    prices: [{ model: "made-up", input: "0.8", output: "2" }],
  });
  await execute(setBudget, admin, { namespace: "default", monthlyTokens: 5_000_000_000 });
}

/** An identity, roles from groups, and a one-time link. */
async function addSingleSignOn(): Promise<void> {
  await signInAsMember({ email: SAMPLE.member, email_verified: true });
  await execute(createSignInLink, COMMAND_LINE, { email: SAMPLE.member });
}

/** Without an address among the claims, only an identity that is linked already lets them in. */
export async function signInAsMember(claims = {}): Promise<{ sessionId: string }> {
  const settings = {
    SKILLYARD_OIDC_ISSUER: ISSUER,
    SKILLYARD_OIDC_CLIENT_ID: "skillyard",
    SKILLYARD_OIDC_CLIENT_SECRET: "made up",
    SKILLYARD_OIDC_ROLES: "财务=viewer,operator:finance",
  };
  // Not `setEnv`, since the script that writes the sample backup is no test.
  Object.assign(process.env, settings);
  try {
    const idToken = { iss: ISSUER, sub: "1", groups: ["财务"], ...claims };
    return await execute(signInThroughIssuer, SINGLE_SIGN_ON, { idToken });
  } finally {
    for (const name of Object.keys(settings)) delete process.env[name];
  }
}

async function addSkills(admin: Person): Promise<void> {
  const notes = (version: string) => ({
    ...pythonSkill(
      {
        name: "notes",
        version,
        description: "Files the minutes of a meeting, and can echo them.",
        parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
      },
      'open("minutes.txt", "w").write(request["text"])\nreturn request',
    ),
    "logo.bin": SAMPLE.bytes,
    "tests/cases.yaml": "- { name: files them, input: { text: Agreed }, expect: { status: succeeded } }",
    "evals/routing.json": '[{ "query": "file these minutes", "should_trigger": true }]',
  });
  await addStepSkills();
  await publish(admin, notes("1.0.0"));
  await publish(admin, notes("1.1.0"), { hold: true });
  const canary = { version: "1.1.0", percent: 12.5 };
  await execute(releaseVersion, admin, { skill: NOTES, version: "1.0.0", canary });
  await execute(setFavourite, admin, { skill: NOTES, favourite: true });
  await execute(setLabel, admin, { skill: NOTES, label: "stable", version: "1.0.0" });
  await execute(setCollection, admin, { namespace: "default", name: "会议", skills: [`${NOTES}@stable`] });
  await execute(keepRequest, admin, { skill: NOTES, text: "记下会议纪要", kind: "example" });
  await execute(dismissConflict, admin, { skill: NOTES, other: "default/echo" });
  await database().findingAcceptance.create({
    data: { skillId: NOTES, fingerprint: "made-up", reviewerId: admin.id, reason: SAMPLE.text },
  });
  const link = await execute(createShareLink, admin, {
    namespace: "default",
    skills: [NOTES],
    expiresInDays: 30,
  });
  await execute(getSharedIndex, ANONYMOUS, { secret: link.url.split("/").at(-1)! });

  await execute(addEvaluationCase, admin, {
    skill: NOTES,
    prompt: SAMPLE.text,
    expectations: [{ type: "json" }],
  });
  await database().$executeRawUnsafe(madeUpEvaluationSql("made-up", NOTES));

  await runJob(testVersions);
  await runJob(updateConflicts);
  // A round waits until the catalog has been the same twice.
  await runJob(runGoldenRound);
  await runJob(runGoldenRound);
}

async function addHistory(agent: Person): Promise<void> {
  const taskId = "minutes";
  const route = await execute(routeRequest, agent, { request: "file the minutes of a meeting", taskId });
  await execute(startRun, agent, { skill: NOTES, input: {} }).catch(asRefusal);
  const input = { text: SAMPLE.text };
  const run = await work(
    await execute(startRun, agent, {
      skill: NOTES,
      input,
      routeId: route.id,
      taskId,
      reason: "For the weekly notes",
    }),
  );
  await database().refusedCall.create({
    data: {
      runId: run.id,
      capability: "inbox.send",
      targets: [SAMPLE.email],
      reason: writeMessage(verbatim("Made up.")),
      inPreview: false,
    },
  });
  await database().logPart.create({ data: { runId: run.id, endsAt: 8, text: "Made up." } });
  await execute(updateTask, agent, { id: taskId, status: "completed", note: SAMPLE.text, state: input });
  await execute(recordInstall, agent, { skill: NOTES });
  const { hash, size } = await database().versionFile.findFirstOrThrow();
  await database().workspace.create({
    data: {
      id: "made-up",
      requesterId: agent.id,
      taskId,
      namespace: "default",
      digest: "made-up",
      files: { create: { path: "notes.md", hash, size, writer: NOTES, addedIn: 0 } },
    },
  });
  await database().upload.create({
    data: {
      id: "made-up",
      linkHash: "made-up",
      tokenId: agent.token!.id,
      name: "a.pdf",
      expiresAt: new Date(),
    },
  });
  await execute(reportLoads, agent, { events: [{ skill: NOTES }] });
  const proposal = await execute(createDraft, agent, { namespace: "default", name: "agenda" });
  await execute(proposeDraft, agent, { id: proposal.id, title: "会议议程", description: SAMPLE.text });
  await addTryout(agent);
  await execute(giveFeedback, agent, { skill: NOTES, helpful: true, comment: SAMPLE.text });
  const call = { model: "made-up", inputTokens: 120, outputTokens: 30, isEstimated: false };
  await recordCall(database(), { purpose: "run", namespace: "default", skillId: NOTES, runId: run.id }, call);
  await countUsage();
}

/** Made up, since no model is set. */
async function addTryout({ id: makerId, client }: Person): Promise<void> {
  const { id: versionId } = await database().version.findFirstOrThrow({ where: { skillId: NOTES } });
  const files = {
    create: { name: "logo.bin", size: SAMPLE.bytes.length, bytes: SAMPLE.bytes, isWritten: false },
  };
  const messages = {
    create: { id: "made-up", position: 0, prompt: SAMPLE.text, client, status: "answered" as const, files },
  };
  await database().tryout.create({
    data: { id: "made-up", makerId, namespace: "default", versionId, hasFiles: true, messages },
  });
}

async function addMarketplace(admin: Person): Promise<void> {
  await buffer(await execute(fetchMarketplace, admin, { version: 0 }));
  await database().mirror.create({
    data: {
      id: "made-up",
      url: "https://git.example.com/plugins.git",
      branch: "main",
      collections: [],
      privateNamespaces: [],
    },
  });
}

async function addReport(admin: Person): Promise<void> {
  const db = database();
  await db.$transaction(async (tx) => queueReport(tx, (await today(tx)).day, null));
  await runJob(generateReport);
  const { skillId, rules } = await db.reportEntry.findFirstOrThrow({ where: { rules: { isEmpty: false } } });
  await execute(followUpFinding, admin, { skill: skillId, rule: rules[0] as never, assignee: admin.email });
}

/** A schedule with a standing approval, and five unfinished runs, two of them a chain and its second step. */
async function addWorkInProgress(admin: Person, operator: Person, approver: Person): Promise<void> {
  const skill = "default/sender";
  const input = { to: operator.email, text: "Hello" };
  const timing = { cron: "0 9 * * 1", timeZone: "Asia/Shanghai" };
  const { id } = await execute(createSchedule, operator, { name: "每周问候", skill, input, ...timing });
  await workAll(await database().run.findFirstOrThrow({ where: { status: "queued" } }));
  const { offer } = await execute(getSchedule, approver, { id });
  const endsAt = new Date(Date.now() + 86_400_000).toISOString();
  await execute(grantStandingApproval, approver, { id, digest: offer!.digest, cap: 3, endsAt });

  const steps = [
    { id: "first", skill: "echo", input },
    { id: "second", skill: "sender", input, needs: ["first"] },
  ];
  await workAll(await execute(startRun, operator, { skill: await addLiveSkill(chainSkill(steps)) }));
  const waiting = await preview(operator, skill, input);
  await database().journal.create({ data: { runId: waiting.id, encrypted: "made-up" } });
  const { versionId } = await database().run.findUniqueOrThrow({ where: { id: waiting.id } });
  await database().earlyInstall.create({ data: { versionId, machines: ["made-up"] } });
  const resolved = { request: "made-up", runtime: "made-up", resolution: "{}", digest: "made-up" };
  await database().packageResolution.create({
    data: { versionId, position: 0, resolvedAt: new Date(), ...resolved },
  });
  await approve(approver, await preview(operator, skill, input));
  const rules: PolicyRule[] = [
    { decision: "allow", dailyLimit: 50 },
    { decision: "ask", groups: ["财务"] },
  ];
  await execute(setSkillPolicy, admin, { skill: "default/echo", rules });
  const running = await execute(startRun, operator, { skill: "default/echo" });
  await database().run.update({
    where: { id: running.id },
    data: {
      status: "running",
      attempts: 1,
      startedAt: new Date(),
      leaseId: "made-up",
      leaseUntil: new Date(),
    },
  });
}
