import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { beforeAll, expect, test } from "vitest";

import { createToken } from "@/lib/features/identity/tokens/create-token";
import { revokeToken } from "@/lib/features/identity/tokens/revoke-token";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { publishAll } from "@/lib/features/registry/publishing/shared/publish-all";
import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { setMinimumVersion } from "@/lib/features/registry/releases/set-minimum-version";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, withDatabase } from "@/lib/testing/database";
import { skillMd, skillSource } from "@/lib/testing/files";
import { serveMarketplace } from "@/lib/testing/marketplace";
import { addNamespace, addPerson, tokenFor } from "@/lib/testing/people";
import { publish } from "@/lib/testing/skills";

import { advanceHistory, encodeCommit } from "../internal/history";
import { isSafePath } from "../internal/names";
import { markHistoriesRestored } from "../shared/mark-restored";
import { joinedName } from "../shared/plugin-name";

withDatabase("file");

let admin: Person;

beforeAll(async () => {
  await addNamespace("hush", "private");
  await addNamespace("other", "open");
  admin = await addPerson("admin");
});

const release = (name: string, text: string, namespace = "default") =>
  publish(
    admin,
    { "SKILL.md": skillMd(name), "notes/a.md": text, "notes/b.md": `On ${name}.` },
    { namespace },
  );

const collect = (name: string, skills: string[], namespace = "default") =>
  execute(setCollection, admin, { namespace, name, skills });

const packet = (line: string) => `${(line.length + 5).toString(16).padStart(4, "0")}${line}\n`;

test("a clone has a plugin for each collection, with each skill's own bytes and nothing that configures git or an agent", async () => {
  const source = skillSource({
    "SKILL.md": skillMd("tea"),
    "brew.sh": "echo one\necho two\n",
    "说明 1.txt": "a\r\nb\n",
    ".gitattributes": "* text eol=crlf",
    ".claude-plugin/plugin.json": '{"name": "other"}',
    "GIT~1/config": "[core]",
  });
  source.files[1]!.executable = true;
  await publishAll([source], { actor: admin, namespace: "default", name: "upload", optionsFor: () => ({}) });
  await database().version.updateMany({ data: { state: "ready" } });
  await release("tea", "Green.", "other");
  await collect("茶艺", ["default/tea", "other/tea"]);

  const token = await tokenFor(await addPerson("viewer"));
  const { git, read, list, folder } = await (
    await serveMarketplace()
  ).clone(token, "-c", "core.autocrlf=true");
  await git("fsck", "--strict");
  for (const manifest of [".claude-plugin", ".agents/plugins", ".cursor-plugin"])
    expect(JSON.parse(read(`${manifest}/marketplace.json`)).plugins).toMatchObject([
      { name: "skillyard" },
      { name: "default-cha-yi" },
    ]);
  const skills = "plugins/default-cha-yi/skills";
  expect(list(skills)).toEqual(["other-tea", "tea"]);
  expect(read(`${skills}/other-tea/SKILL.md`)).toContain("name: other-tea\n");
  expect(list(`${skills}/tea`)).toEqual([".skillyard-installed.json", "SKILL.md", "brew.sh", "说明 1.txt"]);
  expect([read(`${skills}/tea/brew.sh`), read(`${skills}/tea/说明 1.txt`)]).toEqual([
    "echo one\necho two\n",
    "a\r\nb\n",
  ]);
  expect(fs.statSync(path.join(folder, skills, "tea/brew.sh")).mode & 0o100).toBe(0o100);
  expect(JSON.parse(read(`${skills}/tea/.skillyard-installed.json`))).toMatchObject({
    skill: "default/tea",
    version: "1.0.0",
    digest: expect.stringMatching(/^sha256:/),
    omitted: [".claude-plugin/plugin.json", ".gitattributes", "GIT~1/config"],
  });
  expect(await git("log", "--patch")).not.toContain(token);
});

test.each([0, 2])(
  "with protocol %i, full and shallow clones fast-forward through releases and recalls",
  async (protocol) => {
    const name = `v${protocol}`;
    const ids = ["pinned", "archived", "floored", "served"].map((slug) => `default/${slug}-${name}`);
    const [pinned, archived, floored, served] = ids as [string, string, string, string];
    for (const id of ids) await release(id.split("/")[1]!, "First.");
    await collect(name, [`${pinned}@1.0.0`, archived, `${floored}@1.0.0`, served]);
    const reader = await addPerson("viewer");
    const { clone, urlFor } = await serveMarketplace();
    const options = ["-c", `protocol.version=${protocol}`];
    const full = await clone(await tokenFor(reader), ...options);
    const shallow = await clone(await tokenFor(reader), ...options, "--depth=1");
    const plugin = `plugins/default-${name}`;
    const versionOf = (folder: string) =>
      JSON.parse(full.read(`${folder}/.claude-plugin/plugin.json`)).version;
    const [first, own] = [versionOf(plugin), versionOf("plugins/skillyard")];

    // Releases that the pins hide are nothing new.
    await release(`pinned-${name}`, "Second.");
    await release(`floored-${name}`, "Second.");
    expect(await full.git("pull")).toBe("Already up to date.");

    await execute(yankVersion, admin, { skill: pinned, version: "1.0.0", reason: "Wrong." });
    await full.git("remote", "set-url", "origin", urlFor(await tokenFor(reader)));
    await full.git("pull");
    expect(full.read(`${plugin}/skills/pinned-${name}/notes/a.md`)).toBe("Second.");
    expect([versionOf(plugin) === first, versionOf("plugins/skillyard") === own]).toEqual([false, true]);

    await execute(archiveSkill, admin, { skill: archived, archived: true });
    await execute(setMinimumVersion, admin, { skill: floored, version: "1.0.1" });
    await execute(configureSkill, admin, { skill: served, serverOnly: true });
    await shallow.git("pull");
    expect(shallow.list(`${plugin}/skills`)).toEqual([`floored-${name}`, `pinned-${name}`]);
    expect(shallow.read(`${plugin}/skills/floored-${name}/notes/a.md`)).toBe("Second.");

    await release(`floored-${name}`, "Third.");
    await shallow.git("fetch", "--depth=1");
    await collect(name, []);
    await shallow.git("fetch", "--deepen=1");
    await shallow.git("fetch", "--unshallow");
    await full.git("pull");
    expect(full.list(plugin)).toEqual([".claude-plugin", ".codex-plugin", ".cursor-plugin"]);
    expect(await shallow.git("rev-list", "origin/main")).toBe(await full.git("rev-list", "HEAD"));
    await Promise.all([full, shallow].map(({ git }) => git("fsck", "--strict")));
  },
);

test("a private skill is in no tree, commit or object of an outsider, or of its member's limited token (guarantee 2)", async () => {
  await release("open", "Anyone's.");
  await release("secret", "The hidden recipe.", "hush");
  await collect("mixed", ["default/open", "hush/secret"]);
  await collect("plans", ["hush/secret"], "hush");
  const member = await addPerson("viewer", "viewer:hush");
  const { clone, url } = await serveMarketplace();
  const inside = await clone(await tokenFor(member));
  const file = "plugins/hush-plans/skills/secret/notes/a.md";
  expect(inside.read(file)).toBe("The hidden recipe.");
  const hiddenIds = (await inside.git("rev-parse", "HEAD", "HEAD^{tree}", `HEAD:${file}`)).split("\n");

  const limited = (await execute(createToken, member, { name: "limited", namespaces: ["default"] })).token;
  for (const token of [limited, await tokenFor(await addPerson("viewer"))]) {
    const { git } = await clone(token);
    expect(await git("cat-file", "--batch-all-objects", "--batch")).not.toMatch(/hush|secret|recipe/);
    const ask = async (...lines: string[]) => {
      const body = `${packet("command=fetch")}0001${lines.map(packet).join("")}0000`;
      const headers = {
        authorization: `Bearer ${token}`,
        "git-protocol": "version=2",
        "content-encoding": "gzip",
      };
      return (
        await fetch(`${url}/git-upload-pack`, { method: "POST", headers, body: gzipSync(body) })
      ).text();
    };
    const want = `want ${await git("rev-parse", "HEAD")}`;
    for (const id of hiddenIds) expect(await ask(want, `want ${id}`, "done")).toContain("not our ref");
    expect(await ask(want, ...hiddenIds.map((id) => `have ${id}`))).toContain("NAK");
  }

  await database().roleGrant.deleteMany({ where: { userId: member.id, namespace: "hush" } });
  await inside.git("pull");
  expect(await inside.git("ls-files")).not.toMatch(/hush|secret/);
});

test("only a valid token that may read is let in, and nobody may push", async () => {
  const { clone, url } = await serveMarketplace();
  const challenge = await fetch(`${url}/info/refs?service=git-upload-pack`);
  expect([challenge.status, challenge.headers.get("www-authenticate")]).toEqual([
    401,
    expect.stringMatching(/^Basic /),
  ]);
  const reporter = await execute(createToken, admin, { name: "hooks", scope: "report" });
  await expect(clone(reporter.token)).rejects.toThrow("This token can only report usage.");

  const { id, token } = await execute(createToken, admin, { name: "laptop" });
  const { git } = await clone(token, "--depth=1");
  await expect(git("push", "origin", "HEAD:other")).rejects.toThrow("The marketplace is read-only.");
  const post = async (body: string | Buffer<ArrayBuffer>, more = {}) => {
    const headers = { authorization: `Bearer ${token}`, ...more };
    return (await fetch(`${url}/git-upload-pack`, { method: "POST", headers, body })).status;
  };
  expect(await post("nonsense")).toBe(400);
  expect(await post(packet("nonsense"))).toBe(400);
  expect(await post(gzipSync("0".repeat(2_000_000)), { "content-encoding": "gzip" })).toBe(413);
  await execute(revokeToken, admin, { id });
  await expect(git("pull")).rejects.toThrow("Authentication failed");
});

test("pulls that race share one commit, and a restore adds one to every history", async () => {
  const reader = await addPerson("viewer");
  const pull = () => advanceHistory(database(), reader);
  const { won } = await race("marketplace_commits", [pull, pull]);
  expect(won).toMatchObject([{ number: 1, id: won[1]!.id }, { number: 1 }]);
  await markHistoriesRestored(database());
  expect([await pull(), await pull()]).toMatchObject([{ number: 2, parent: won[0]!.id }, { number: 2 }]);
});

test("commits and plugin names keep the form that clones and agents already have", () => {
  const { bytes } = encodeCommit({ tree: "a", parent: "b", at: new Date(1999) });
  const signature = "Skillyard <marketplace@skillyard.invalid> 1 +0000";
  expect(String(bytes)).toBe(
    `tree a\nparent b\nauthor ${signature}\ncommitter ${signature}\n\nUpdate skills\n`,
  );

  const names = [
    "a/b-c",
    "a-b/c",
    "a_b/c",
    `a/b-c-${joinedName("a-b/c").slice(-8)}`,
    `a/${"b".repeat(64)}`,
  ].map(joinedName);
  expect(new Set(names).size).toBe(5);
  expect(names[0]).toBe("a-b-c");
  for (const name of names) expect(name).toMatch(/^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)+$/);
  const paths = [
    "a/.GIT/b",
    ".g\u200cit/b",
    ".git./b",
    ".git:x/b",
    "a\\.git",
    "aux.md",
    "长".repeat(90),
    ".gitignore",
  ];
  expect(paths.filter(isSafePath)).toEqual([".gitignore"]);
});
