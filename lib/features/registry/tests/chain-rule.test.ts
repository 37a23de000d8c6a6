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
  [{ skill: "nothing" }, "Step a: there is no skill default/nothing"],
  [{ skill: "hush/echo" }, "Step a: there is no skill hush/echo"],
  [{ skill: "chart@9.0.0" }, "there is no skill default/chart@9.0.0"],
  [{ skill: "advice" }, "only gives an agent instructions"],
  [{ skill: "chart" }, "input.rows: is required by its skill, and nothing supplies it"],
  [{ skill: "chart", input: { rows: 1, colour: "red" } }, "input.colour: is not a parameter"],
  [{ skill: "chart", input: { rows: "many" } }, "input.rows: must be an integer"],
  [{ skill: "chain" }, "there is a cycle: default/chain runs default/chain"],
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
    { skill: "default/outer", reason: "default/outer has it as a step." },
  ]);
  await expect(publish(publisher, chainOf("leaf", "outer"))).rejects.toThrow(
    "a cycle: default/leaf runs default/outer runs default/inner runs default/leaf",
  );
});
