import { beforeAll, expect, test } from "vitest";

import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, skillMd, skillSource } from "@/lib/testing/files";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { addLiveSkill, publish, publishInEnglish } from "@/lib/testing/skills";

import { listDependents } from "../catalog/list-dependents";

withDatabase("file");

let publisher: Person;
beforeAll(async () => {
  await addNamespace("hush", "private");
  await addLiveSkill(echoSkill(), "hush");
  publisher = await addPerson("publisher");
  const parameters = { rows: { type: "integer", required: true }, file: { type: "file" } };
  await publish(publisher, echoSkill({ name: "chart", parameters }));
  await publish(publisher, { "SKILL.md": skillMd("advice") });
});

const chainOf = (name: string, ...skills: string[]) =>
  chainSkill(
    skills.map((skill, at) => ({ id: `s${at}`, skill })),
    { name },
  );

test.each([
  [{ skill: "nothing" }, "Step a: The skill default/nothing was not found"],
  [{ skill: "hush/echo" }, "Step a: The skill hush/echo was not found"],
  [{ skill: "chart@9.0.0" }, "default/chart@9.0.0 was not found"],
  [{ skill: "advice" }, "has only instructions"],
  [{ skill: "chart" }, "input.rows: The step's skill requires this parameter"],
  [
    { skill: "chart", input: { rows: 1, colour: "red" } },
    "input.colour: The step's skill has no such parameter",
  ],
  [{ skill: "chart", input: { rows: "many" } }, "input.rows: Must be a whole number"],
  [{ skill: "chain" }, "in a cycle: default/chain, default/chain"],
])("publishing refuses the step %j", async (step, cause) => {
  await expect(publish(publisher, chainSkill([{ id: "a", ...step }]))).rejects.toThrow(cause);
});

test("an upload's chains are published after their steps, and listed on their pages", async () => {
  const files = [chainOf("outer", "inner", "leaf"), chainOf("inner", "leaf"), echoSkill({ name: "leaf" })];
  const sources = files.map((each, at) => skillSource(each, `folder-${at}`));
  expect(
    await publishInEnglish(sources, { actor: publisher, namespace: "default", name: "upload" }),
  ).toMatchObject(["outer", "inner", "leaf"].map((name) => ({ name, status: "live" })));
  expect((await execute(listDependents, publisher, { skill: "default/inner" })).items).toEqual([
    { skill: "default/outer", reason: "default/outer uses this skill as a step." },
  ]);
  await expect(publish(publisher, chainOf("leaf", "outer"))).rejects.toThrow(
    "a cycle: default/leaf, default/outer, default/inner, default/leaf",
  );
});
