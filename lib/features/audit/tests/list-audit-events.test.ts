import { beforeAll, expect, test } from "vitest";

import { startRun } from "@/lib/features/runs/start-run";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { publish, work } from "@/lib/testing/skills";

import { listAuditEvents } from "../list-audit-events";

withDatabase("file");

const STORY = [
  "tried “Start run” on default/echo and was refused: Permission denied",
  "finished a run of default/echo: Succeeded",
  "started a run of default/echo",
  "published default/echo@1.0.0",
];

let auditor: Person;
let publisher: Person;
let runId: string;
const sentences = async (filters: object) =>
  (await execute(listAuditEvents, auditor, filters)).items.map((event) =>
    event.sentence.replace(`${event.actor} `, ""),
  );

beforeAll(async () => {
  [auditor, publisher] = [await addPerson("auditor"), await addPerson("publisher")];
  const { skill } = await publish(publisher, echoSkill());
  runId = (await work(await execute(startRun, publisher, { skill }))).id;
  await execute(startRun, auditor, { skill }).catch(() => {});
});

test.each<[string, () => object, number[]]>([
  ["nothing", () => ({}), [0, 1, 2, 3]],
  ["action", () => ({ action: "runs.start" }), [0, 2]],
  ["actor", () => ({ actor: publisher.email.toUpperCase() }), [2, 3]],
  ["a run", () => ({ target: runId }), [1, 2]],
  ["a skill", () => ({ target: "default/echo" }), [0, 1, 2, 3]],
  ["outcome", () => ({ outcome: "refused" }), [0]],
  ["part of a name", () => ({ q: "ECHO@1" }), [3]],
  ["a person's name", () => ({ q: publisher.name }), [2, 3]],
  ["a wildcard, which is only text", () => ({ q: "%" }), []],
  ["a period", () => ({ until: "2020-01-01T00:00:00Z" }), []],
])("filtered by %s", async (_, filters, expected) => {
  expect(await sentences(filters())).toEqual(expected.map((index) => STORY[index]));
});

test("pages from newest to oldest", async () => {
  const { nextCursor } = await execute(listAuditEvents, auditor, { limit: 3 });
  expect(await sentences({ cursor: nextCursor })).toEqual([STORY[3]]);
});
