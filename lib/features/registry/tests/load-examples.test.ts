import { beforeAll, expect, test } from "vitest";

import { listConflicts } from "@/lib/features/routing/conflicts/list-conflicts";
import { updateConflicts } from "@/lib/features/routing/jobs/update-conflicts";
import { routeRequest } from "@/lib/features/routing/route-request";
import { startRun } from "@/lib/features/runs/start-run";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { senderSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { givePreview } from "@/lib/testing/runs";
import { addLiveSkill, approve, messagesTo, work } from "@/lib/testing/skills";

import { loadExamples } from "../publishing/shared/load-examples";

withDatabase("file");

let member: Person;
beforeAll(async () => {
  await loadExamples();
  member = await addPerson("admin");
});

test("an announcement goes to nobody if one address is unknown", async () => {
  const input = { to: [member.email, "stranger@example.com"], subject: "Deploy", message: "It is done." };
  const run = await work(
    await execute(startRun, member, { skill: "examples/announcement-sender", input, dryRun: true }),
  );
  expect(run).toMatchObject({ status: "failed", error: { code: "skill_error" }, effects: [] });
});

test("loading the examples again changes nothing, even when each is checked again", async () => {
  const before = await dumpTables();
  await loadExamples();
  await sql("UPDATE instance_facts SET value = 'of an older release'");
  await loadExamples();
  expect(await dumpTables()).toBe(before);
});

test("the two examples that overlap on purpose are the only conflict", async () => {
  await runJob(updateConflicts);
  const { items } = await execute(listConflicts, member, {});
  expect(items.map((conflict) => conflict.skills)).toEqual([
    ["examples/text-statistics", "examples/word-counter"],
  ]);
});

test("guarantee 4: the bundled versions, and no others, come reviewed and can be self-confirmed", async () => {
  const skill = "examples/announcement-sender";
  const input = { to: [member.email], subject: "Down", message: "Back at ten.", priority: "urgent" };
  await work(await approve(member, await work(await execute(startRun, member, { skill, input }))));
  expect(await messagesTo(member)).toEqual(["Urgent: Down\n\nBack at ten."]);

  await addLiveSkill(senderSkill({ name: "announcement-sender" }), "examples");
  expect(await sql("SELECT reviewer_id FROM versions WHERE number = '1.0.1'")).toEqual([
    { reviewer_id: expect.any(String) },
  ]);
  await expect(
    approve(member, await givePreview(await execute(startRun, member, { skill }))),
  ).rejects.toThrow("someone else must approve");
});

// An instance refuses other content under a number that it has, so an edit to an example needs a new version number.
test("each example's version has the content that it was released with", async () => {
  const rows = await sql(
    "SELECT skill_id || '@' || number AS id, right(digest, 12) AS digest FROM versions WHERE bundled ORDER BY 1",
  );
  expect(rows.map(({ id, digest }) => `${id} ${digest}`)).toMatchInlineSnapshot(`
    [
      "examples/announcement-sender@1.0.0 103ec5d709aa",
      "examples/bar-chart@1.0.0 753f927fa9be",
      "examples/csv-cleaner@1.0.0 802c06f8bae4",
      "examples/csv-to-page@1.0.0 0772b2c77b77",
      "examples/document-summary@1.0.0 9076511d2500",
      "examples/email-sender@1.0.0 b627f4595748",
      "examples/hit-merger@1.0.0 a2a3d2b08eea",
      "examples/keyword-extractor@1.0.0 849aaf3cc719",
      "examples/knowledge-search@1.0.0 fbbcda99e09e",
      "examples/knowledge-source@1.0.0 38724d243a91",
      "examples/log-anomaly-extractor@1.0.0 ff87a8182cf0",
      "examples/page-writer@1.0.0 82104ad01db5",
      "examples/report-builder@1.0.0 c95029c71b5c",
      "examples/revenue-mailing@1.0.0 4d8a082a0778",
      "examples/sales-query@1.0.0 1a420855e986",
      "examples/search-terms@1.0.0 ad1923f96a11",
      "examples/text-statistics@1.0.0 edfad2cd9da2",
      "examples/weekly-sales-report@1.0.0 69282e927343",
      "examples/word-counter@1.0.0 6f3ed349c69d",
    ]
  `);
});

test("the manual's example of routing gives what the manual says", async () => {
  expect(await execute(routeRequest, member, { request: "what went wrong in this log?" })).toMatchObject({
    outcome: "match",
    choices: [{ skill: "examples/log-anomaly-extractor" }],
  });
});
