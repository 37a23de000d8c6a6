// The real scripts against the real server, in the folders that the agents use. `npm run drill:agents` adds the agents.

import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { beforeAll, expect, onTestFinished, test } from "vitest";

import { managedSettings } from "@/components/connect/setups";
import { setGroup } from "@/lib/features/identity/groups/set-group";
import { requireCollection } from "@/lib/features/registry/collections/require-collection";
import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { sha256 } from "@/lib/platform/digest";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { serveMarketplace } from "@/lib/testing/marketplace";
import { addNamespace, addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { setEnv } from "@/lib/testing/servers";
import { notificationsIn, publish } from "@/lib/testing/skills";

import { checkLoad } from "../check-load";
import { setLoadPolicy } from "../set-load-policy";
import { setupScript } from "../shared/plugin-files";

withDatabase("file");

let admin: Person;
let user: Person;
beforeAll(async () => {
  await addNamespace("hush", "private");
  [admin, user] = [await addPerson("admin"), await addPerson("viewer")];
});

const instructions = (name: string, text: string) => `${skillMd(name)}${text}\n`;
const release = (name: string, text: string, namespace = "default") =>
  publish(admin, { "SKILL.md": instructions(name, text) }, { namespace });
const yank = ({ skill, version }: { skill: string; version: string }) =>
  execute(yankVersion, admin, { skill, version, reason: "Wrong." });

/** A home where the setup script has run. The agent's command only notes its arguments. */
async function setUp(agent: "claude-code" | "codex", collection: string) {
  const url = new URL((await serveMarketplace()).url).origin;
  setEnv("SKILLYARD_URL", url);
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard home-"));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  const at = (file: string) => path.join(home, file);
  const write = (file: string, content: string) => {
    fs.mkdirSync(path.dirname(at(file)), { recursive: true });
    fs.writeFileSync(at(file), content, { mode: 0o755 });
  };
  async function sh(command: string, input = "") {
    const env = { HOME: home, PATH: `${at("bin")}:/usr/bin:/bin`, GIT_CONFIG_NOSYSTEM: "1" } as any;
    // A variable of the user's that the scripts must not take for their own.
    env.token = "unrelated";
    const running = promisify(execFile)("sh", ["-c", command], { env, cwd: home });
    running.child.stdin!.on("error", () => {}).end(input);
    return (await running).stdout;
  }
  for (const program of ["claude", "codex"])
    write(`bin/${program}`, '#!/bin/sh\necho "$@" >>"$HOME/commands"\n');
  const [plugins, clone] =
    agent === "codex"
      ? [".codex/plugins", ".codex/.tmp/marketplaces/skillyard"]
      : [".claude/plugins", ".claude/plugins/marketplaces/skillyard"];
  const installed = (name: string) => `${plugins}/cache/skillyard/${name}/1`;
  write(`${installed("skillyard")}/scripts/start-codex.sh`, "");

  const token = await tokenFor(user);
  await expect(sh(`SKILLYARD_TOKEN=sy_wrong sh -s ${agent}`, setupScript())).rejects.toThrow(
    "refused this token",
  );
  const [reminder] = JSON.parse(managedSettings(url)).hooks.SessionStart[0].hooks;
  expect(JSON.parse(await sh(reminder.command)).systemMessage).toContain(`${url}/connect`);
  await sh(`SKILLYARD_TOKEN=${token} sh -s ${agent}`, setupScript());
  expect((await sh(reminder.command)) === "").toBe(agent === "claude-code");
  const remote = /marketplace add (\S+)/.exec(await sh("cat commands"))![1];
  await sh(`git clone -q --depth 1 ${remote} ${clone}`);
  const names = ["skillyard", collection];
  for (const name of names)
    fs.cpSync(at(`${clone}/plugins/${name}`), at(installed(name)), { recursive: true });
  const entries = names.map((name) => ({ installPath: at(installed(name)) }));
  write(`${plugins}/installed_plugins.json`, JSON.stringify(entries, null, 2));
  const hook = async (script: string, event = {}) =>
    JSON.parse(
      (await sh(`sh ${installed("skillyard")}/scripts/${script}-${agent}.sh`, JSON.stringify(event))) || "{}",
    );
  return { at, sh, write, installed, hook, token };
}

test("Claude Code's hooks update, report, count once, and refuse the version that a session holds", async () => {
  const first = await release("tea", "One.");
  await execute(setCollection, admin, { namespace: "default", name: "kit", skills: [first.skill] });
  const { at, sh, write, installed, hook, token } = await setUp("claude-code", "default-kit");
  expect(await sh(`grep -rl ${token} .`)).toBe("./.config/skillyard/agent-tokens\n");
  expect(fs.statSync(at(".config/skillyard/agent-tokens")).mode & 0o777).toBe(0o600);
  expect(await hook("headers")).toEqual({ Authorization: `Bearer ${token}` });
  await hook("start", { session_id: "old" });

  const choose = (skill: string, session_id: string, hook_event_name = "PreToolUse") => ({
    session_id,
    hook_event_name,
    tool_name: "Skill",
    tool_input: { args: 'PRIVATE "skill":"other"', skill },
    tool_use_id: "t1",
  });
  const used = choose("default-kit:tea", "old", "PostToolUse");
  expect([await hook("check", choose("tea", "old")), await hook("check", used)]).toEqual([{}, {}]);
  // The hook that 0.1.0 documented reports the same load.
  await rest(bearer(token), "POST /usage/claude-code", used);
  expect(await sql("SELECT l.name, number FROM loads l LEFT JOIN versions v ON v.id = version_id")).toEqual([
    { name: "default-kit:tea", number: first.version },
  ]);

  fs.cpSync(at(`${installed("default-kit")}/skills/tea`), at(".claude/skills/copy"), { recursive: true });
  const second = await release("tea", "Two.");
  await yank(first);
  await execute(setGroup, admin, { name: "all", members: [user.email!] });
  await execute(requireCollection, admin, { namespace: "default", name: "kit", groups: ["all"] });
  expect(await hook("start", { session_id: "new" })).toEqual({
    hookSpecificOutput: { hookEventName: "SessionStart", reloadSkills: true },
  });
  expect(await sh(`cat ${installed("default-kit")}/skills/tea/SKILL.md`)).toContain("Two.");
  expect(await sh("cat commands")).toContain("plugin install default-kit@skillyard");
  expect(await sql("SELECT client, number FROM installs JOIN versions v ON v.id = version_id")).toEqual([
    { client: "claude-code", number: second.version },
  ]);
  expect(await hook("check", choose("default-kit:tea", "new"))).toEqual({});
  expect((await hook("check", choose("default-kit:tea", "old"))).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining(`${first.version} was yanked. Restart`),
  });
  const typed = {
    hook_event_name: "UserPromptExpansion",
    command_name: "copy",
    command_source: "userSettings",
  };
  const blocked = { decision: "block", reason: expect.stringContaining("skillyard update") };
  expect(await hook("check", typed)).toEqual(blocked);
  expect(await notificationsIn({ title: { contains: "recalled_skill_used" } })).toMatchObject([
    { body: expect.stringContaining("was blocked") },
  ]);
  expect(await dumpTables()).not.toMatch(/PRIVATE|skillyard home/);

  await sql("UPDATE api_tokens SET expires_at = now()");
  const expired = { systemMessage: expect.stringMatching(/expired.*\/connect\?client=claude-code/) };
  expect(await hook("start", { session_id: "late" })).toMatchObject(expired);
  expect([await hook("check", choose("tea", "new")), await hook("check", typed)]).toEqual([expired, blocked]);

  write("bin/curl", "#!/bin/sh\nprintf 403\n");
  expect((await hook("start", { session_id: "closed" })).systemMessage).toMatch(
    /403.*not updated or checked/,
  );

  // curl's exit code when nothing answers.
  write("bin/curl", "#!/bin/sh\nprintf 000; exit 7\n");
  expect((await hook("start", { session_id: "offline" })).systemMessage).toContain("can't be reached");
  expect([await hook("check", choose("default-kit:tea", "offline")), await hook("check", typed)]).toEqual([
    {},
    blocked,
  ]);
});

test("Codex's hooks refuse a recalled skill that is mentioned or read, and remove a plugin that has left", async () => {
  const soup = await release("soup", "One.");
  await execute(setCollection, admin, { namespace: "default", name: "pot", skills: [soup.skill] });
  const { at, sh, write, installed, hook, token } = await setUp("codex", "default-pot");
  const { skillyard } = JSON.parse(await sh(`cat ${installed("skillyard")}/mcp/codex.json`)).mcpServers;
  expect(JSON.parse(await sh(skillyard.http_headers_helper))).toEqual({ Authorization: `Bearer ${token}` });
  write(`${installed("default-gone")}/README`, "");
  expect(await hook("start")).toEqual({});
  expect((await sh("cat commands")).match(/plugin remove .*/g)).toEqual([
    "plugin remove default-gone@skillyard",
  ]);

  await yank(soup);
  const prompt = (text: string) => hook("check", { hook_event_name: "UserPromptSubmit", prompt: text });
  expect([await prompt("echo $HOME soup"), await prompt("Use $default-pot:soup.")]).toMatchObject([
    {},
    { decision: "block" },
  ]);
  fs.cpSync(at(`${installed("default-pot")}/skills/soup`), at(".agents/skills/汤"), { recursive: true });
  for (const text of ["请用 $汤", "$default-pot:soup做汤"])
    expect(await prompt(text)).toMatchObject({ decision: "block" });
  for (const folder of [at(`${installed("default-pot")}/skills/soup`), ".agents/skills/汤"]) {
    const tool_input = { command: `cat '${folder}/SKILL.md'` };
    expect(await hook("check", { hook_event_name: "PreToolUse", tool_input })).toMatchObject({
      hookSpecificOutput: { permissionDecision: "deny" },
    });
  }
});

test("guarantee 2: only approved skills load where an admin chooses, and a hidden skill answers as an unknown one", async () => {
  const [fine, hidden] = [await release("rice", "One."), await release("payroll", "One.", "hush")];
  await yank(hidden);
  const check = async (name: string, copies: object[], source?: string) =>
    (
      await execute(checkLoad, user, {
        client: "claude-code",
        event: "UserPromptExpansion",
        name,
        copies,
        source,
      })
    ).reason;
  const receiptOf = ({ skill, version }: typeof fine) => ({ installed: { skill, version } });
  const unknown = { sha256: sha256("Mine.") };
  const unapproved = () =>
    Promise.all([
      check("rice", [unknown]),
      check("payroll", [{ ...receiptOf(hidden), sha256: sha256(instructions("payroll", "One.")) }]),
      check("rice", [{ installed: { ...receiptOf(fine).installed, digest: "sha256:other" } }]),
      check("rice", [{ installed: { skill: "?" } }]),
      check("elsewhere:rice", []),
      check("init", [], "projectSettings"),
    ]);
  expect(new Set(await unapproved())).toEqual(new Set([undefined]));

  await execute(setLoadPolicy, admin, { approvedOnly: true });
  expect([...new Set(await unapproved())]).toEqual([expect.stringContaining("only approved skills")]);
  expect(await check("rice", [{ ...receiptOf(fine), edited: true }])).toContain("has been edited");
  const allowed = await Promise.all([
    check("rice", [receiptOf(fine)]),
    check("renamed", [{ sha256: sha256(instructions("rice", "One.")) }]),
    check("init", [], "builtin"),
    check("a-future-built-in", []),
    check("code-review", [{ ...unknown, inPlugin: true }]),
  ]);
  expect(new Set(allowed)).toEqual(new Set([undefined]));
  expect(await sql("SELECT action FROM audit_events WHERE action LIKE 'loadPolicy%'")).toHaveLength(1);
});
