import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { expect, onTestFinished, test } from "vitest";

import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, dumpTables, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { newRepository, serveRepository } from "@/lib/testing/git";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { allowPrivate } from "@/lib/testing/servers";
import { noticesTo, publish } from "@/lib/testing/skills";

import { createMirror } from "../mirrors/create-mirror";
import { pushMirrors } from "../mirrors/jobs/push-mirrors";
import { listMirrors } from "../mirrors/list-mirrors";
import { removeMirror } from "../mirrors/remove-mirror";
import { requestPush } from "../mirrors/request-push";
import { updateMirror } from "../mirrors/update-mirror";

withDatabase("file");

const TOKEN = "a-made-up-git-token";

test("a mirror follows its collections on top of other people's commits, and says why a push fails", async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-mirror-"));
  const repository = newRepository(folder);
  const { git } = repository;
  const host = await serveRepository(folder, TOKEN);
  onTestFinished(() => (host.close(), fs.rmSync(folder, { recursive: true })));
  allowPrivate(host.host);
  git("config", "receive.denyCurrentBranch", "updateInstead");
  git("config", "receive.fsckObjects", "true");
  repository.commit({ "README.md": "Ours.", "plugins/theirs/a.md": "Not Skillyard's." });

  await addNamespace("hush", "private");
  await addNamespace("team", "open");
  const admin = await addPerson("admin");
  const skills = ["team/tea", "team/coffee", "hush/secret"];
  for (const [namespace, name] of skills.map((id) => id.split("/")))
    await publish(admin, { "SKILL.md": skillMd(name!) }, { namespace });
  await execute(setCollection, admin, { namespace: "team", name: "drinks", skills });
  await execute(setCollection, admin, { namespace: "team", name: "unnamed", skills });
  const collections = ["team/drinks"];
  const { id } = await execute(createMirror, admin, { url: host.url, token: "wrong", collections });
  const push = async () => (await runJob(pushMirrors), (await execute(listMirrors, admin, {})).items[0]!);
  const pushed = (branch = "main") =>
    git("ls-tree", "-r", "--name-only", branch).match(/(?<=plugins\/).*(?=\/SKILL.md)/g);

  expect(await push()).toMatchObject({ status: "failed", error: expect.stringContaining("write access") });
  await execute(updateMirror, admin, { id, collections, token: TOKEN });
  expect((await push()).error).toContain("that Skillyard didn't write");
  repository.commit({ plugins: null });
  await execute(requestPush, admin, { id });
  expect(await push()).toMatchObject({ status: "current", commit: git("rev-parse", "HEAD") });
  expect(pushed()).toEqual(["team-drinks/skills/coffee", "team-drinks/skills/tea"]);

  // A change elsewhere in the catalog doesn't reach the git host.
  const requests = host.requests.length;
  await publish(admin, { "SKILL.md": skillMd("other") });
  await push();
  expect(host.requests).toHaveLength(requests);

  const theirs = repository.commit({ ".agents/notes.md": "Also ours." });
  await execute(yankVersion, admin, { skill: "team/tea", version: "1.0.0", reason: "Wrong." });
  await push();
  expect(pushed()).toEqual(["team-drinks/skills/coffee"]);
  expect([git("rev-parse", "HEAD^"), git("show", "HEAD:.agents/notes.md")]).toEqual([theirs, "Also ours."]);

  git("config", "receive.denyCurrentBranch", "refuse");
  await database().namespace.update({ where: { name: "team" }, data: { visibility: "private" } });
  expect(await push()).toMatchObject({
    withheld: collections,
    error: expect.stringContaining("rejected the push"),
  });
  await execute(removeMirror, admin, { id });
  await execute(createMirror, admin, { url: host.url, branch: "新分支", token: TOKEN, collections });
  await push();
  expect(pushed("新分支")).toEqual(["team-drinks/skills/coffee"]);

  git("fsck", "--strict");
  expect(await dumpTables("mirrors", "audit_events")).not.toContain(TOKEN);
  expect((await auditTrail(id)).filter(({ action }) => action === "mirrors.push")).toHaveLength(2);
  expect((await noticesTo(admin)).filter((title) => title.startsWith("Failed to push"))).toHaveLength(3);
});
