import { beforeEach, describe, expect, test } from "vitest";

import { createServiceAccount } from "@/lib/features/identity/create-service-account";
import { deleteGroup } from "@/lib/features/identity/groups/delete-group";
import { setGroup } from "@/lib/features/identity/groups/set-group";
import { actorOfToken } from "@/lib/features/identity/shared/authenticate";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { deprecateSkill } from "@/lib/features/registry/releases/deprecate-skill";
import { getStartOptions } from "@/lib/features/runs/get-start-options";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { startBank } from "@/lib/testing/bank";
import { race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, senderSkill } from "@/lib/testing/files";
import { addNamespace, addPerson, reload, throughToken, tokenFor } from "@/lib/testing/people";
import {
  addCast,
  addHarmlessSkill,
  addRiskySkill,
  ask,
  cast,
  claim,
  newName,
  REFUND_RULES,
  setRules,
} from "@/lib/testing/policies";
import { bearer, cookieFor, rest } from "@/lib/testing/rest";
import { addSecret, givePreview, nodeSkill } from "@/lib/testing/runs";
import { startWeb } from "@/lib/testing/servers";
import { addLiveSkill, approve, messagesTo, noticesTo, readRun, readStep, work } from "@/lib/testing/skills";

import { listDecisions } from "../../list-decisions";
import { setNamespacePolicy } from "../set-approval-policy";

withDatabase("file");
beforeEach(addCast);

describe("setting a policy", () => {
  test("takes an admin's cookie, and no token", async () => {
    const skill = await addRiskySkill();
    const [admin, body] = [await cookieFor(cast.admin), { rules: REFUND_RULES }];
    await addNamespace("routes", "open");
    for (const path of [`/skills/${skill}/approval-policy`, "/namespaces/routes/approval-policy"]) {
      for (const other of [bearer(await tokenFor(cast.admin)), await cookieFor(cast.ann)])
        expect((await rest(other, `PUT ${path}`, body)).status).toBe(403);
      expect(await rest(admin, `PUT ${path}`, body)).toMatchObject({ status: 200, body });
      expect((await rest(admin, `GET ${path}`)).body).toMatchObject(body);
    }
  });

  test("refuses rules that can't work, and names the field", async () => {
    const skill = await addRiskySkill();
    for (const [rule, message] of [
      [{ when: "{{ input.urgent == true }}", decision: "allow" }, /rules.0.when: .*backticks/],
      [{ when: "amount < `100`", decision: "allow" }, /amount is not available/],
      [{ when: "requester.group == 'a'", decision: "deny" }, /requester.group doesn't exist/],
      [{ decision: "allow", groups: ["finance"] }, /groups: Only applies to/],
      [{ decision: "deny", dailyLimit: 1 }, /dailyLimit/],
      [{ decision: "ask", approvals: 0 }, /approvals/],
      [{ decision: "ask", group: ["finance"] }, /group/],
      [{ decision: "ask", groups: ["nobody"] }, /groups were not found: nobody/],
      [{ decision: "ask", people: [cast.requester.email] }, /approver role/],
      [{ decision: "ask", groups: ["finance"], people: [cast.ann.email], approvals: 4 }, /covers 3 people/],
    ] as const)
      await expect(setRules(skill, rule as never)).rejects.toThrow(message);
    const chain = await addLiveSkill(chainSkill([{ id: "a", skill }], { name: newName() }));
    await expect(setRules(chain, { when: "!effects", decision: "allow" })).rejects.toThrow(
      "A chain has no effects",
    );
  });

  test("refuses a condition that can never work, and names the nearest valid name", async () => {
    await addNamespace("typed", "open");
    cast.admin = await reload(cast.admin);
    const setForAll = (when: string) =>
      execute(setNamespacePolicy, cast.admin, { name: "typed", rules: [{ when, decision: "deny" }] });
    await setForAll("input.amout != `null`");
    const skill = await addLiveSkill(
      senderSkill({ parameters: { amount: "number", note: "string" } }),
      "typed",
    );
    for (const [when, message] of [
      ["input.amout > 5", "Did you mean input.amount"],
      ["input.Note == 'a'", "Did you mean input.note"],
      ["input.total != `null` && input.total > 5", "no parameter input.total"],
      ["effects[?target == 'x']", "Did you mean targets"],
      ["sum(effects[?method == 'POST'].bdy.amount) > 5", "Did you mean body"],
      ["effects[?targets == 'x']", "Use contains()"],
      ["input.amount = 5", "Use =="],
      ["input.amount < '100'", "only compare numbers"],
      ["input.amount == '100'", "is a number, but is compared with text"],
      ["effects[?method == 'post']", "Write 'POST'"],
      ["contains(effects[].method, 'Delete')", "Write 'DELETE'"],
      ["contains(requester.groups, 'finanse')", "Did you mean finance"],
      ["input.amount > 1 and input.amount < 5", "Write &&"],
    ] as const) {
      await expect(setRules(skill, { when, decision: "deny" })).rejects.toThrow(message);
      await expect(setForAll(when)).rejects.toMatchObject({ code: "invalid_input" });
    }
    for (const when of [
      "input.total > 5",
      "input.note != `null` && input.note == 'a = b or c'",
      "length(effects[].targets[] | [?@ != 'x']) == 0 && effects[0].body.anything == 1",
    ])
      await setRules(skill, { when, decision: "deny" });
    await addLiveSkill(echoSkill(), "typed");
    await setForAll("input.amout != `null`");
  });

  test("keeps a group that it names from being deleted", async () => {
    const remove = () => execute(deleteGroup, cast.admin, { name: "legal" });
    await execute(setGroup, cast.admin, { name: "legal", members: [cast.ann.email] });
    const skill = await addRiskySkill({ decision: "ask", groups: ["legal"] });
    await expect(remove()).rejects.toThrow(skill);
    await setRules(skill, { when: "contains(requester.groups, 'legal')", decision: "deny" });
    await expect(remove()).rejects.toThrow(skill);
    await setRules(skill);
    await remove();
  });
});

test("the first rule that matches allows, asks or denies", async () => {
  const skill = await addRiskySkill(...REFUND_RULES);
  const small = await execute(startRun, cast.requester, {
    skill,
    input: { amount: 5, to: cast.bob.email, text: "Paid" },
  });
  expect(await work(small)).toMatchObject({
    status: "queued",
    approval: { decision: "approve", decider: null, beyondPreview: false, rule: { number: 1 } },
  });
  expect([(await work(small)).status, await messagesTo(cast.bob)]).toEqual(["succeeded", ["Paid"]]);

  expect((await ask(skill, { amount: 10_000 })).approval).toMatchObject({
    approvalsNeeded: 1,
    rule: { number: 2 },
  });
  expect((await ask(skill, { amount: 10_001 })).approval).toMatchObject({
    approvalsNeeded: 2,
    rule: { number: 3 },
  });
  // Neither needs a worker to be denied.
  for (const [input, reason] of [
    [{ amount: 100_001 }, `Rule 4 of the approval policy of ${skill} denies this run.`],
    [{}, expect.stringContaining("input.amount is missing")],
  ]) {
    const denied = await execute(startRun, cast.requester, { skill, input });
    expect(denied).toMatchObject({
      status: "rejected",
      approval: { decision: "reject", decider: null, reason },
    });
    await expect(approve(cast.admin, denied)).rejects.toMatchObject({ code: "already_decided" });
  }
  const history = async (outcome?: "allowed" | "approved") =>
    (await execute(listDecisions, cast.requester, { outcome })).items.map((each) => each.outcome);
  expect(await history()).toEqual(["denied", "denied", "allowed"]);
  expect([await history("allowed"), await history("approved")]).toEqual([["allowed"], []]);
});

test("a skill's rules come before its namespace's, and with no match its risk decides", async () => {
  await addNamespace("team", "open");
  const [risky, harmless] = [
    await addLiveSkill(senderSkill(), "team"),
    await addLiveSkill(echoSkill(), "team"),
  ];
  const rules = [{ when: "input.n < `3`", decision: "deny" } as const];
  await execute(setNamespacePolicy, await reload(cast.admin), { name: "team", rules });
  cast.admin = await reload(cast.admin);
  await setRules(risky, { when: "input.n == `1`", decision: "allow" });
  const by = await addPerson("operator");
  const statuses = [];
  for (const skill of [risky, harmless])
    for (const n of [1, 2, 3]) statuses.push((await ask(skill, { n }, { by })).status);
  expect(statuses).toEqual(["queued", "rejected", "waiting_approval", "rejected", "rejected", "queued"]);
  expect((await ask(harmless, { n: 3 }, { by })).approval).toBeNull();
});

test("a requester learns beforehand who must approve", async () => {
  const skill = await addRiskySkill(...REFUND_RULES.slice(0, 3), { when: "!effects", decision: "allow" });
  const options = (input?: object) => execute(getStartOptions, cast.requester, { skill, input });
  expect((await options()).verdict).toMatchObject({ outcome: "depends", dependsOn: "input" });
  expect((await options({ amount: 1e6 })).verdict).toMatchObject({
    outcome: "depends",
    dependsOn: "effects",
  });
  const { verdict, gate } = await options({ amount: 50_000 });
  expect(verdict).toMatchObject({ outcome: "ask", rule: { approvals: 2, groups: ["finance"] } });
  expect(gate!.others.toSorted()).toEqual([cast.ann.name, cast.bob.name, cast.cat.name].toSorted());
  const route = `GET /skills/${skill}/start-options?input=${encodeURIComponent('{"amount":5}')}`;
  expect((await rest(await cookieFor(cast.requester), route)).body.verdict.outcome).toBe("allow");
});

describe("an automatic approval", () => {
  const toFinance = (escalation: string) => ({
    status: "waiting_approval",
    approval: { rule: { groups: ["finance"], escalation } },
  });
  const effect = {
    capability: "inbox.send",
    targets: ["a@example.com"],
    action: null,
    detail: null,
    times: 1,
  };
  const addPerformed = (runId: string) =>
    database().effect.create({ data: { ...effect, runId, performed: true, outcome: "delivered" } });

  test("needs a complete preview, and never covers a changed or repeated effect", async () => {
    const skill = await addRiskySkill({ decision: "allow" }, { decision: "ask", groups: ["finance"] });
    expect(await ask(skill, {}, { complete: false })).toMatchObject(toFinance("incomplete_preview"));
    expect(await ask(skill, {}, { round: 2 })).toMatchObject(toFinance("changed_effect"));
    const first = await ask(skill);
    await addPerformed(first.id);
    const again = await execute(startRun, cast.requester, { skill, repeatOf: first.id });
    expect(await givePreview(again)).toMatchObject(toFinance("repeated_effect"));

    const marked = await addHarmlessSkill({ decision: "allow" }, { decision: "ask", groups: ["finance"] });
    await execute(configureSkill, cast.admin, { skill: marked, treatAsHighRisk: true });
    expect(await ask(marked)).toMatchObject(toFinance("incomplete_preview"));
  });

  test("covers only the content that its rule read, and a change goes to the people that it calls for", async () => {
    const bank = await startBank({ second: 20 });
    const skill = await bank.addPython(
      'post("/pay", {"amount": 30})\npost("/pay", {"amount": get("second")})',
    );
    const total = "sum(effects[].body.amount)";
    await setRules(
      skill,
      { when: `${total} < \`100\` && !effects[?method != 'POST' || path != '/pay']`, decision: "allow" },
      { when: `${total} <= \`1000\``, decision: "ask" },
      { decision: "ask", groups: ["finance"] },
    );
    const allowed = await bank.request(skill);
    expect(allowed.status).toBe("queued");
    bank.data.second = 980;
    const paused = await work(allowed);
    expect(paused).toMatchObject({ status: "waiting_approval", approval: { rule: { number: 3 } } });
    expect(bank.posts).toMatchObject([{ amount: 30 }]);
    expect((await work(await approve(cast.ann, paused))).status).toBe("succeeded");
    expect(bank.posts).toMatchObject([{ amount: 30 }, { amount: 980 }]);
  });

  test("in a later round, a condition counts the effects that are done too", async () => {
    const skill = await addRiskySkill({ when: "length(effects) > `1`", decision: "deny" });
    expect((await ask(skill, {}, { effects: [effect], round: 2 })).status).toBe("waiting_approval");
    const run = await execute(startRun, cast.requester, { skill });
    await addPerformed(run.id);
    expect((await givePreview(run, { effects: [effect], round: 2 })).status).toBe("rejected");
    expect(await noticesTo(cast.requester)).toEqual([`An approval policy denied your run of ${skill}`]);
  });
});

describe("a daily limit", () => {
  const ONCE = [{ decision: "allow", dailyLimit: 1 }, { decision: "deny" }] as const;

  test("holds in a race, passes the run to the next rule, and counts 24 hours for each requester", async () => {
    const skill = await addRiskySkill(...REFUND_RULES);
    const start = () => execute(startRun, cast.requester, { skill, input: { amount: 5 } });
    const runs = [await start(), await start(), await start(), await start()];
    const { won } = await race(
      "rule_uses",
      runs.map((run) => () => givePreview(run)),
    );
    expect(won.map(({ approval }) => approval!.rule!.number!).toSorted((a, b) => a - b)).toEqual([
      1, 1, 2, 2,
    ]);
    // A run keeps its place when it is checked again.
    expect((await claim(won.find(({ status }) => status === "queued")!)).status).toBe("running");

    const statusFor = async (by: Person) => (await ask(skill, { amount: 5 }, { by })).status;
    await setRules(skill, { when: "`false`", decision: "deny" }, ...REFUND_RULES);
    expect(await statusFor(await throughToken(cast.requester))).toBe("waiting_approval");
    expect(await statusFor(cast.outsider)).toBe("queued");
    await sql("UPDATE rule_uses SET at = at - interval '24 hours'");
    expect(await statusFor(cast.requester)).toBe("queued");
  });

  test("keeps its count through edits, and keeps apart from a rule that was not edited", async () => {
    const limited = (when: string) => ({ when, decision: "allow", dailyLimit: 2 }) as const;
    const skill = await addRiskySkill(limited("input.n == 1"), limited("input.n == 2"));
    const statusFor = async (n: number) => (await ask(skill, { n })).status;
    const first = await ask(skill, { n: 1 });
    await setRules(skill, limited("input.n == 2"), limited("{{ input.n == 1 }}"));
    expect([await statusFor(1), await statusFor(1)]).toEqual(["queued", "waiting_approval"]);
    await setRules(skill, limited("input.n == 2"), limited("input.n <= 1"));
    expect([await statusFor(1), await statusFor(2)]).toEqual(["waiting_approval", "queued"]);
    expect((await claim(first)).status).toBe("running");
    await setRules(skill);
    await setRules(skill, limited("input.n < 2"));
    expect(await statusFor(1)).toBe("waiting_approval");
  });

  test("is shared by the service accounts whose tokens one admin made", async () => {
    const skill = await addHarmlessSkill(...ONCE);
    const agentOf = async (name: string) => {
      await execute(createServiceAccount, cast.admin, { name, roles: ["operator"] });
      const { token } = await execute(createToken, cast.admin, {
        name,
        owner: `${name}@service-account.invalid`,
      });
      return (await actorOfToken(token)) as Person;
    };
    const callers = [await agentOf("one"), await agentOf("two"), cast.admin];
    const { won } = await race(
      "rule_uses",
      callers.map((by) => () => ask(skill, {}, { by })),
    );
    expect(won.map(({ status }) => status).toSorted()).toEqual(["queued", "rejected", "rejected"]);
    expect(won.find(({ approval }) => approval)!.approval!.reason).toContain("daily limit of 1");
  });
});

describe("a policy on a skill of lower risk", () => {
  test("holds its runs, and leaves its dry runs no secret, no call and no cached result", async () => {
    await addSecret("RATE_KEY", "made-up secret");
    const web = await startWeb();
    const permissions = { allow: ["http.get"], hosts: [web.host], secrets: ["RATE_KEY"] };
    const code = `console.log("has key:", "RATE_KEY" in process.env); return (await fetch("${web.url}")).status;`;
    const skill = await addLiveSkill(
      nodeSkill({ name: newName(), permissions, fallback: { cache: true } }, code),
    );
    await setRules(skill, { decision: "ask" });
    const run = await ask(skill);
    expect(run.status).toBe("waiting_approval");
    expect(await work(await approve(cast.ann, run))).toMatchObject({
      status: "succeeded",
      log: "has key: true\n",
    });
    const dry = await work(await execute(startRun, cast.requester, { skill, dryRun: true }));
    expect(dry).toMatchObject({
      status: "failed",
      result: null,
      log: expect.stringContaining("has key: false"),
    });
    expect([dry.refusedCalls.length, web.received.length]).toEqual([1, 1]);
  });

  test("gates a chain, and each of its steps", async () => {
    const step = await addHarmlessSkill(
      { when: "input.n > `1`", decision: "deny" },
      { decision: "ask", groups: ["finance"] },
    );
    const chain = await addLiveSkill(
      chainSkill([{ id: "only", skill: step, input: { n: "{{ input.n }}" } }], { name: newName() }),
    );
    await setRules(chain, { decision: "ask", people: [cast.outsider.email] });
    const start = async (n: number) => work(await approve(cast.outsider, await ask(chain, { n })));

    expect(await start(2)).toMatchObject({
      status: "rejected",
      error: { message: expect.stringContaining("Step only was denied. Rule 1") },
    });
    const waiting = await start(1);
    await expect(approve(cast.outsider, await readStep(waiting, "only"))).rejects.toThrow("group finance");
    await setRules(step, { decision: "deny" });
    expect((await readRun(waiting.id)).status).toBe("rejected");
  });
});

test("a pinned version, a redirect and a fallback are no way round a policy", async () => {
  const [guarded, open, old] = [
    await addHarmlessSkill({ decision: "deny" }),
    await addHarmlessSkill(),
    await addHarmlessSkill({ decision: "allow" }),
  ];
  const { version } = await ask(guarded);
  expect((await ask(`${guarded}@${version}`)).status).toBe("rejected");

  const failing = echoSkill(
    { name: newName(), fallback: { skill: guarded } },
    "export function main() { throw new Error('No'); }",
  );
  const failed = await work(await ask(await addLiveSkill(failing)));
  expect(failed).toMatchObject({ status: "failed", log: expect.stringContaining("ended as rejected") });

  await execute(deprecateSkill, cast.admin, { skill: old, replacement: guarded });
  expect(await ask(old)).toMatchObject({ skill: guarded, status: "rejected" });
  await execute(deprecateSkill, cast.admin, { skill: guarded, replacement: open });
  expect(await ask(guarded)).toMatchObject({ skill: open, status: "rejected" });
  await setRules(guarded, { decision: "ask", groups: ["finance"] });
  expect((await claim(await approve(cast.ann, await ask(guarded)))).status).toBe("running");
});
