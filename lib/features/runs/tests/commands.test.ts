// Commands that a skill's instructions name, and the scripts of versions that 0.1.0 stored.

import fs from "node:fs";

import { expect, test } from "vitest";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { database } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { type Files, skillMd } from "@/lib/testing/files";
import { offerWheels } from "@/lib/testing/packages";
import { addPerson } from "@/lib/testing/people";
import { approveAndRun, runnerOf } from "@/lib/testing/runs";
import { addLiveSkill, publish, work } from "@/lib/testing/skills";

import { startRun } from "../start-run";

withDatabase();

const file = (name: string, text: string) => ({ name, base64: btoa(text) });
const start = async (skill: string, input: JsonObject) =>
  execute(startRun, await addPerson("operator"), { skill, input });

test("a module that the instructions name runs from its package, and not from an input file", async () => {
  const code = "import sys\nprint(open(sys.argv[1]).read())";
  await offerWheels({ markitdown: { "markitdown/__init__.py": "", "markitdown/__main__.py": code } });
  const run = await runnerOf({ "SKILL.md": `${skillMd("slides")}\nRun \`python -m markitdown deck.pptx\`.` });
  const files = [file("deck.pptx", "Ferry"), file("markitdown.py", "print('planted')")];
  expect((await run({ script: "python -m markitdown", args: ["deck.pptx"], files })).result?.content).toMatch(
    /^Ferry/,
  );
  await expect(run({ script: "python -m timeit" })).rejects.toThrow("run a shell snippet");
});

test("a document tool runs with safe arguments, and gets only the skill's files that the instructions pass it", async ({
  skip,
}) => {
  skip(!fs.existsSync("/usr/bin/pandoc"), "pandoc is not installed");
  const run = await runnerOf({
    "SKILL.md": `${skillMd("letters")}\n\n    pandoc in.md --template=assets/letter.txt`,
    "assets/letter.txt": "Dear $body$",
    "private.md": "Private",
    "scripts/other.py": "",
  });
  const args = ["-t", "plain", "--template=assets/letter.txt"];
  expect((await run({ script: "pandoc", args, stdin: "*Ann*" })).result?.content).toMatch(/^Dear Ann/);
  expect((await run({ script: "pandoc", args: ["${SKILL_DIR}/private.md"] })).log).toContain(
    "does not exist",
  );
  await expect(run({ script: "pandoc", args: ["-L", "a"] })).rejects.toThrow(`"-L" is not allowed`);
});

/** Publishes a skill, and then leaves its version as 0.1.0 would have stored it. */
async function addOldSkill(name: string, fields: object, scripts: Files) {
  const files = {
    "skill.json": JSON.stringify({ name, version: "1.0.0", description: "Is old.", ...fields }),
    "tools/b.py": "print('b')",
    ...scripts,
  };
  const skill = await addLiveSkill(files);
  const { id, ...version } = (await unsafeFindVersion(database(), skill))!;
  const { commands: _, ...fresh } = manifestOf(version);
  const paths = Object.keys(scripts);
  const properties = {
    script: { type: "string", description: "The script to run", enum: paths },
    args: { type: "array", description: "Its arguments" },
  };
  const manifest = JSON.stringify({
    ...fresh,
    scripts: paths,
    inputSchema: { type: "object", properties },
    executor: paths[0] ? { ...fresh.executor, timeoutSeconds: 30, memoryMb: 512 } : null,
  });
  await sql("ALTER TABLE versions DISABLE TRIGGER immutable");
  await database().version.update({ where: { id }, data: { manifest } });
  await sql("ALTER TABLE versions ENABLE TRIGGER immutable");
  return { skill, files };
}

test("a version from 0.1.0 says why it lacks a script, and publishing the same files again renews it, with any review", async () => {
  const publisher = await addPerson("publisher");
  const bare = await addOldSkill("bare", {}, {});
  const granted = await addOldSkill(
    "granted",
    { permissions: ["inbox.send"] },
    { "scripts/a.py": "print('a')" },
  );
  const waiting = await work(await start(granted.skill, { script: "scripts/a.py" }));
  const other = { script: "tools/b.py" };
  for (const { skill } of [bare, granted])
    await expect(start(skill, other)).rejects.toThrow(/0\.1\.0.*publish the same files again/);

  expect(await publish(publisher, bare.files)).toMatchObject({ status: "live", version: "1.0.0+rev.1" });
  expect(await publish(publisher, bare.files)).toMatchObject({ status: "unchanged" });
  expect((await start(bare.skill, other)).status).toBe("queued");
  expect(await publish(publisher, granted.files)).toMatchObject({ status: "in_review" });
  expect((await approveAndRun(waiting)).result?.content).toMatch(/^a/);
});
