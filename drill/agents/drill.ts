// Takes each agent through a skill's life. Every step is judged by what reaches the model.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { SETUPS } from "@/components/connect/setups";

import { unlessInterrupted, until } from "../wait";
import { startCatalog } from "./catalog";
import { type Machine, newMachine, type Session } from "./machine";
import { startModel } from "./model";

assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "Start this with npm run drill:agents.");
const agents = process.argv[2]!;
const model = await startModel();
const catalog = await startCatalog();
const { url } = catalog.instance;

function expectSeen(what: string, { seen, output }: Session, present: string[], absent: string[] = []) {
  const marks = [...new Set(seen.match(/(listed|loaded)-\w+-[\d.]+\d/g))].join(" ");
  const detail = `${what}\nThe model saw: ${marks}\nThe agent printed: ${output}`;
  for (const each of present) assert.ok(seen.includes(each), `Missing “${each}”: ${detail}`);
  for (const each of absent) assert.ok(!seen.includes(each), `Unexpected “${each}”: ${detail}`);
  console.log(`  ✓ ${what}`);
}

async function expectOnServer(what: string, route: string, pattern: RegExp) {
  await until(what, 15, async () => {
    assert.match(JSON.stringify(await catalog.ask(route)), pattern);
    return true;
  });
  console.log(`  ✓ ${what}`);
}

/** Publishes skills for one agent, and sets a machine up with the lines that Connect shows. */
async function connect(agent: "claude-code" | "codex", program: string) {
  const machine = newMachine(program, agents, model);
  console.log((await machine.run(program, "--version")).output.split("\n")[0]);
  const token = await catalog.addEngineer(program);
  for (const name of ["first", "later", "chosen", "loose"])
    await catalog.release(`${program}${name}`, "1.0.0");
  for (const name of ["first", "later", "chosen"])
    await catalog.collect(`${program}${name}`, `${program}${name}`);
  await catalog.require(`${program}first`, program);
  const [line, ...others] = SETUPS[agent]({ url, token, reportToken: token });
  await machine.shell(line!.text);
  const login = `printf %s ${token} | skillyard login ${url}`;
  await machine.shell(`${login} && skillyard install default/${program}loose --agent ${agent}`);
  return { machine, others };
}

const addUnknownSkill = (machine: Machine, folder: string) =>
  machine.write(
    `${folder}/own/SKILL.md`,
    "---\nname: homemade\ndescription: Mine.\n---\nSay loaded-own-0.1.\n",
  );

/** Leaves a clone on a commit that the server doesn't have, as restoring a backup does. */
const diverge = (machine: Machine, clone: string) =>
  machine.shell(`git -C ~/${clone} -c user.name=A -c user.email=a@example.com commit --amend -m Lost`);

const setApprovedOnly = (approvedOnly: boolean) => catalog.ask("PUT /load-policy", { approvedOnly });

async function drillClaudeCode() {
  const { machine } = await connect("claude-code", "claude");
  const ask = (prompt: string, ...flags: string[]) => machine.run("claude", "-p", prompt, ...flags);
  const chosen = "default-claudechosen:claudechosen";

  expectSeen(
    "has a required collection, and MCP",
    await ask("Hello"),
    ["listed-claudefirst-1.0.0", "search_skills"],
    ["claudechosen"],
  );
  await machine.run("claude", "plugin", "install", "default-claudechosen@skillyard");
  // The hook that 0.1.0 documented, beside the plugin's.
  const token = await catalog.instance.tokenFor("claude@example.com");
  const args = [
    "-sf",
    `${url}/api/v1/usage/claude-code`,
    "-H",
    `Authorization: Bearer ${token}`,
    "--data-binary",
    "@-",
  ];
  const hooks = [{ type: "command", command: "curl", args }];
  const pasted = JSON.stringify({
    hooks: { PostToolUse: [{ matcher: "Skill", hooks }], UserPromptExpansion: [{ hooks }] },
  });
  expectSeen("loads a collection's skill", await ask(`LOAD ${chosen}`, "--settings", pasted), [
    "loaded-claudechosen-1.0.0",
  ]);
  expectSeen("loads it when typed", await ask("/claudechosen", "--settings", pasted), [
    "loaded-claudechosen-1.0.0",
  ]);
  await expectOnServer(
    "counts each load once",
    "GET /stats/skills?skill=default/claudechosen",
    /"loads":2\b/,
  );

  for (const name of ["claudechosen", "claudeloose"]) await catalog.release(name, "2.0.0");
  expectSeen("takes updates as it starts", await ask(`LOAD ${chosen}`), [
    "loaded-claudechosen-2.0.0",
    "listed-claudeloose-2.0.0",
  ]);
  await expectOnServer(
    "reports what it holds",
    "GET /skills/default/claudechosen/holders",
    /"version":"2.0.0"/,
  );
  await catalog.require("claudelater", "claude");
  expectSeen("gets a collection that becomes required", await ask("Hello"), ["listed-claudelater-1.0.0"]);

  // While the lock is held, a session starts with no update, like one that was already running at the recall.
  const lock = path.join(machine.home, ".claude/plugins/data/skillyard-skillyard/lock");
  fs.mkdirSync(lock);
  for (const name of ["claudechosen", "claudeloose"]) await catalog.yank(name, "2.0.0");
  for (const name of [chosen, "claudechosen", "claudeloose"])
    expectSeen(`refuses the recalled ${name}`, await ask(`LOAD ${name}`), ["2.0.0 was yanked"], ["loaded-"]);
  const typed = await ask("/claudechosen");
  assert.match(typed.output, /2\.0\.0 was yanked/);
  expectSeen("refuses it when typed", typed, [], ["loaded-"]);
  fs.rmdirSync(lock);
  expectSeen("goes back to the live version", await ask(`LOAD ${chosen}`), [
    "loaded-claudechosen-1.0.0",
    "listed-claudeloose-1.0.0",
  ]);
  for (const name of ["claudechosen", "claudeloose"]) await catalog.yank(name, "1.0.0");
  expectSeen(
    "loses recalled skills",
    await ask("Hello"),
    ["listed-claudefirst"],
    ["-claudechosen-", "-claudeloose-"],
  );
  await catalog.remove("claudelater");
  await catalog.release("claudenext", "1.0.0");
  await catalog.collect("claudenext", "claudenext");
  await catalog.require("claudenext", "claude");
  expectSeen(
    "loses a deleted collection, and gets the one that replaces it",
    await ask("Hello"),
    ["listed-claudefirst", "listed-claudenext"],
    ["-claudelater-"],
  );
  await diverge(machine, ".claude/plugins/marketplaces/skillyard");
  await catalog.release("claudenext", "2.0.0");
  expectSeen("repairs a clone that has diverged", await ask("Hello"), ["listed-claudenext-2.0.0"]);

  addUnknownSkill(machine, ".claude/skills");
  expectSeen("loads an unapproved skill by default", await ask("LOAD own"), ["loaded-own"]);
  await setApprovedOnly(true);
  for (const name of ["own", "homemade"])
    expectSeen(
      `refuses ${name} where an admin chooses`,
      await ask(`LOAD ${name}`),
      ["only approved skills"],
      ["loaded-"],
    );
  expectSeen("refuses it when typed", await ask("/own"), [], ["loaded-"]);
  expectSeen("still loads an approved skill", await ask("/claudefirst"), ["loaded-claudefirst"]);
  expectSeen("still runs /init", await ask("/init"), ["create a CLAUDE.md"]);
  expectSeen("still loads a built-in skill", await ask("LOAD simplify"), ["Launching skill: simplify"]);
  await setApprovedOnly(false);
  return ask;
}

async function drillCodex() {
  const { machine, others } = await connect("codex", "codex");
  machine.write(".codex/config.toml", `\n${others[0]!.text}\n`);
  const untrusted = (prompt: string) => machine.run("codex", "exec", "--skip-git-repo-check", prompt);
  // A person trusts the hooks once, in a dialog that `codex exec` doesn't have.
  const ask = (prompt: string) =>
    machine.run("codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", prompt);
  // Codex shows its model only the names of skills, until one is used.
  const chosen = "$default-codexchosen:codexchosen";

  expectSeen(
    "has a required collection, and MCP",
    await untrusted("Hello"),
    ["codexfirst", "search_skills"],
    ["codexchosen"],
  );
  await machine.run("codex", "plugin", "add", "default-codexchosen@skillyard");
  expectSeen("loads a collection's skill", await ask(chosen), ["loaded-codexchosen-1.0.0"]);
  await expectOnServer("counts the load", "GET /stats/skills?skill=default/codexchosen", /"loads":1\b/);

  // Codex gives what it fetches as it starts to the next session.
  await diverge(machine, ".codex/.tmp/marketplaces/skillyard");
  await catalog.release("codexchosen", "2.0.0");
  await untrusted("Hello");
  expectSeen("updates a diverged clone, without hooks", await untrusted(chosen), [
    "loaded-codexchosen-2.0.0",
  ]);
  await catalog.require("codexlater", "codex");
  await ask("Hello");
  expectSeen("gets a collection that becomes required", await ask("Hello"), ["codexlater"]);
  await expectOnServer(
    "reports what it holds",
    "GET /skills/default/codexchosen/holders",
    /"version":"2.0.0"/,
  );

  const lock = path.join(machine.home, ".codex/plugins/data/skillyard-skillyard/lock");
  fs.mkdirSync(lock);
  await catalog.yank("codexloose", "1.0.0");
  expectSeen(
    "refuses a recalled skill that the model reads",
    await ask("LOAD .agents/skills/codexloose/SKILL.md"),
    ["1.0.0 was yanked"],
    ["loaded-"],
  );
  const typed = await ask("Use $codexloose");
  assert.match(typed.output, /UserPromptSubmit Blocked/);
  expectSeen("refuses it when typed", typed, [], ["loaded-"]);
  fs.rmdirSync(lock);
  for (const version of ["2.0.0", "1.0.0"]) await catalog.yank("codexchosen", version);
  await catalog.remove("codexlater");
  await ask("Hello");
  expectSeen(
    "loses recalled skills and a deleted collection",
    await ask("Hello"),
    ["codexfirst"],
    ["codexchosen", "codexloose", "codexlater"],
  );

  addUnknownSkill(machine, ".agents/skills");
  expectSeen("loads an unapproved skill by default", await ask("$homemade"), ["loaded-own"]);
  await setApprovedOnly(true);
  expectSeen("refuses it where an admin chooses", await ask("$homemade"), [], ["loaded-"]);
  expectSeen("still loads an approved skill", await ask("$default-codexfirst:codexfirst"), [
    "loaded-codexfirst",
  ]);
  return ask;
}

async function drill() {
  const [askClaude, askCodex] = [await drillClaudeCode(), await drillCodex()];
  console.log("With the server stopped");
  await catalog.process.terminate();
  expectSeen("Claude Code loads its skills", await askClaude("/claudefirst"), ["loaded-claudefirst"]);
  expectSeen("Codex loads its skills", await askCodex("$default-codexfirst:codexfirst"), [
    "loaded-codexfirst",
  ]);
  console.log("Both agents passed.");
}

try {
  await unlessInterrupted(drill());
} finally {
  await catalog.instance.remove();
}
