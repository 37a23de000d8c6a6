import { expect, test } from "vitest";

import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addConnection, nodeSkill } from "@/lib/testing/runs";
import { startWeb } from "@/lib/testing/servers";
import { addLiveSkill, publish } from "@/lib/testing/skills";

import { testVersions } from "../jobs/test-versions";
import { getTests } from "../test-cases/get-tests";
import { requestTests } from "../test-cases/request-tests";

withDatabase();

const runDueTests = () => runJob(testVersions);

test("a version's cases run as dry runs once it is past review and lacks nothing, and are no runs", async () => {
  const web = await startWeb({ answer: (_, response) => response.end("private figure") });
  const [publisher, approver, viewer] = [
    await addPerson("publisher"),
    await addPerson("approver"),
    await addPerson("viewer"),
  ];
  const permissions = { allow: ["http.get", "webhook.send"], hosts: [web.host], connections: ["chat"] };
  const cases = [
    { name: "posts", input: { url: web.url }, expect: { effects: [{ target: "chat", performed: false }] } },
    { name: "is wrong", input: { url: web.url }, expect: { result: { data: "other" } } },
  ];
  const code = 'await webhook.send("chat", {}); return (await fetch(input.url)).text();';
  const { skill, version } = await publish(publisher, {
    ...nodeSkill({ permissions }, code),
    "tests/cases.yaml": JSON.stringify(cases),
  });
  const outcome = async (reader = publisher) => (await runDueTests(), execute(getTests, reader, { skill }));
  expect(await outcome()).toMatchObject({
    status: "not_run",
    reason: "Tests run once this version has passed review.",
    mayRun: false,
  });

  await execute(reviewVersion, approver, { skill, version, decision: "approve" });
  expect(await outcome()).toMatchObject({
    status: "not_run",
    reason: expect.stringContaining("the connection chat"),
  });
  expect(web.received).toEqual([]);

  await addConnection("chat", `${web.url}/hook`);
  await sql("UPDATE version_tests SET due_at = due_at - interval '61 seconds'");
  expect(await outcome()).toMatchObject({
    status: "failed",
    cases: [
      { passed: true },
      { passed: false, problems: ['result.data: expected "other", but got "private figure".'] },
    ],
  });
  expect(JSON.stringify(await outcome(viewer))).not.toContain("private figure");
  expect(web.received.map(({ method }) => method)).toEqual(["GET", "GET"]);

  expect((await execute(requestTests, publisher, { skill })).status).toBe("pending");
  await Promise.all([runDueTests(), runDueTests()]);
  expect([web.received.length, await sql("SELECT FROM runs")]).toEqual([4, []]);
});

test("cases that can't be read say why, and a skill with none has no outcome", async () => {
  const reader = await addPerson("viewer");
  const [broken, bare] = [
    await addLiveSkill({ ...echoSkill(), "tests/a.yaml": "name: one" }),
    await addLiveSkill(echoSkill({ name: "bare" })),
  ];
  await runDueTests();
  expect((await execute(getTests, reader, { skill: broken })).reason).toContain("tests/a.yaml");
  expect((await execute(getTests, reader, { skill: bare })).status).toBe("none");
});
