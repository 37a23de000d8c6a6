import fs from "node:fs";

import { expect, test } from "vitest";

import { journalEntry, replyOf } from "@/lib/engine/capabilities/approval/journal-entry";
import { machineSchema } from "@/lib/engine/sandbox/machine";
import { database } from "@/lib/platform/database/database";
import { translatorFor } from "@/lib/platform/messages/languages";
import { verbatim } from "@/lib/platform/messages/message";
import { parseWorded } from "@/lib/platform/messages/message-view";
import { withDatabase } from "@/lib/testing/database";
import { nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";

import { runView, toRunView } from "../shared/run-view";
import { unsafeGetDetailedRun } from "../shared/stored-run";

withDatabase("file");

const inChinese = async ({ id }: { id: string }) =>
  parseWorded(runView, toRunView(await unsafeGetDetailedRun(database(), id)), translatorFor("zh-CN"));

test.each([
  ["Python", pythonSkill({ name: "a" }, 'from skillyard import inbox\ninbox.send("a@example.com", "Hi")')],
  ["JavaScript", nodeSkill({ name: "b" }, 'await inbox.send("a@example.com", "Hi");')],
])("a refused call that ends a %s skill is worded for each reader", async (_, files) => {
  const run = await (await runnerOf(files))();
  expect(run.error?.message).toContain("This skill was not granted inbox.send.");
  expect(await inChinese(run)).toMatchObject({
    error: {
      message: expect.stringContaining("此技能未获得 inbox.send 权限。"),
      advice: expect.stringContaining("技能负责人"),
    },
    refusedCalls: [{ reason: "此技能未获得 inbox.send 权限。" }],
  });
});

test("an error that 0.1.0 stored shows as it is", async () => {
  const run = await (await runnerOf(pythonSkill({ name: "c" }, "raise ValueError()")))();
  const error = { code: "skill_error", message: "KeyError: '{name}'", advice: "Check the input." };
  await database().run.update({ where: { id: run.id }, data: { error: JSON.stringify(error) } });
  expect((await inChinese(run)).error).toEqual(error);
});

test("a run that paused before an upgrade is given the same error text again", () => {
  const error = { code: "timeout", message: "example.com did not answer in time." };
  const entry = journalEntry.parse({ kind: "read", keys: [], at: 0, seed: "", reply: null, error });
  expect(() => replyOf(entry)).toThrow(expect.objectContaining(error));
});

test("a worker of an earlier release still reports its checks", () => {
  const check = { name: "Fonts", works: false, detail: "No font was found." };
  expect(machineSchema.shape.tools.parse([check])).toEqual([
    { name: verbatim(check.name), works: false, detail: verbatim(check.detail) },
  ]);
});

test("the migration keeps the text of notices, refused calls and effects' errors", async () => {
  const { id } = await (await runnerOf(pythonSkill({ name: "d" }, "return 1")))();
  const [text, call] = ['It said "no" \\ {twice}.', { runId: id, capability: "http.send", targets: [] }];
  await database().run.update({ where: { id }, data: { notices: [text, "Second."] } });
  await database().refusedCall.create({ data: { ...call, reason: text, inPreview: false } });
  await database().effect.create({ data: { ...call, times: 1, performed: true, error: text } });

  const migration = fs.readFileSync(
    "prisma/migrations/20270102170000_languages_and_messages/migration.sql",
    "utf8",
  );
  for (const [update] of migration.matchAll(/^UPDATE "(runs|effects|refused_calls)"[^;]*/gm))
    await database().$executeRawUnsafe(update);
  expect(await inChinese({ id })).toMatchObject({
    notice: `${text}Second.`,
    refusedCalls: [{ reason: text }],
    effects: [{ error: text }],
  });
});
