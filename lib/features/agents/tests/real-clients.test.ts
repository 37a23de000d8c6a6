// These share one server, which is the built package: `npm run prepare` must have run since the last edit.

import { exec } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { promisify } from "node:util";

import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";

import { decideRun } from "@/lib/features/approvals/decide-run";
import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { setRoles } from "@/lib/features/identity/set-roles";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { revokeToken } from "@/lib/features/identity/tokens/revoke-token";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { publishAll } from "@/lib/features/registry/publishing/shared/publish-all";
import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { database } from "@/lib/platform/database/database";
import { COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { addSkills, checkConformance, connectMcp, startOpenAiAgent } from "@/lib/testing/clients";
import { type Instance, newInstance } from "@/lib/testing/command-line";
import { databaseUrl, withDatabase } from "@/lib/testing/database";
import { loadExamplesUntested } from "@/lib/testing/examples";
import { echoSkill, senderSkill, skillMd, skillSource } from "@/lib/testing/files";
import { breachesOf } from "@/lib/testing/openai-rules";
import { addNamespace, addPerson, reload, tokenFor } from "@/lib/testing/people";
import { bearer } from "@/lib/testing/rest";
import { startModel } from "@/lib/testing/servers";
import { addLiveSkill, approve, messagesTo, publish, readRun } from "@/lib/testing/skills";

import { createShareLink } from "../create-share-link";

const LEGACY = { mode: "legacy" } as const;
const PROTOCOLS = [
  ["2025-11-25", LEGACY],
  ["2026-07-28", { mode: { pin: "2026-07-28" } }],
] as const;

const ENGLISH = {
  "SKILL.md": skillMd("brew-tea", "Brews a pot of oolong tea."),
  "references/水 温.md": "Ninety degrees.\n",
};
const LOGO = new Uint8Array([0x89, 0x50, 0xff, 0, 1]);
const LONG_NAME = "把每个季度的供应商发票整理成一份对账清单并且标出重复的条目";
const PRIVATE = { id: "vault/zebra-payroll", request: "work out the zebra keepers' payroll" };

let instance: Instance;
let operator: Person, approver: Person, admin: Person;
let token: string, insiderToken: string;

withDatabase("file");
beforeAll(async () => {
  instance = await newInstance({ DATABASE_URL: databaseUrl() });
  await loadExamplesUntested();
  await Promise.all([instance.start(["serve"]), fillCatalog()]);
});
afterAll(() => instance.remove());

async function fillCatalog() {
  await addNamespace("team", "open");
  await addNamespace("vault", "private");
  const text = { type: "string", required: true };
  const skills = [
    { ...ENGLISH, "logo.png": LOGO },
    { "SKILL.md": skillMd("周报助手", "把本周的工作整理成周报。") },
    { "skill.yaml": "name: Bare Manifest\ndescription: 'Explains: the travel policy.'\n" },
    echoSkill({
      name: "parrot",
      description: "Repeats a phrase like a parrot.",
      parameters: { phrase: text },
    }),
    senderSkill({ name: "pigeon", description: "Sends a note by pigeon.", parameters: { to: text, text } }),
    echoSkill({ name: LONG_NAME, description: "整理供应商发票。", parameters: { rows: { type: "array" } } }),
  ];
  for (const files of skills) await addLiveSkill(files, "team");
  await addLiveSkill(
    echoSkill({ name: "zebra-payroll", description: "Works out the zebra keepers' payroll." }),
    "vault",
  );
  operator = await addPerson("operator");
  approver = await addPerson("approver");
  admin = await addPerson("admin");
  token = await tokenFor(operator);
  insiderToken = await tokenFor(await addPerson("operator:vault"));
}

async function post(path: string, body: object, as = token): Promise<any> {
  const init = { method: "POST", headers: bearer(as), body: JSON.stringify(body) };
  return (await fetch(`${instance.url}/api/v1${path}`, init)).json();
}

describe.each(PROTOCOLS)("the MCP client on %s", (version, negotiation) => {
  const connect = (as = token) => connectMcp(instance.url, bearer(as), negotiation);

  test("searches, loads a skill and then a file, and runs one", async () => {
    const { client, call } = await connect();
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      "search_skills",
      "load_skill",
      "run_skill",
      "get_run",
      "give_feedback",
      "upload_files",
    ]);

    const tea = await call("load_skill", { skill: "team/brew-tea" });
    expect(tea).toMatchObject({ instructions: expect.stringContaining("Instructions."), inputSchema: null });
    expect(tea.files).toEqual(["logo.png", "references/水 温.md"]);
    expect(JSON.stringify(tea)).not.toContain("Ninety");
    const read = (file: string) => call("load_skill", { skill: "team/brew-tea", file });
    expect(await read(tea.files[1])).toMatchObject({ isError: false, text: "Ninety degrees.\n" });
    expect(await read("logo.png")).toMatchObject({ text: null, notice: expect.stringContaining("not text") });

    const { candidates, routeId } = await call("search_skills", { request: "repeat this like a parrot" });
    const { skill } = candidates[0];
    expect(candidates[0]).toMatchObject({ skill: "team/parrot", runnable: true, risk: "low" });
    expect((await call("load_skill", { skill })).inputSchema.required).toEqual(["phrase"]);
    const run = await call("run_skill", { skill, input: { phrase: "你好" }, routeId });
    expect(run).toMatchObject({ isError: false, status: "succeeded", result: { data: { phrase: "你好" } } });
    expect(await database().run.count({ where: { id: run.id, routeId } })).toBe(1);
  });

  test("a high-risk run answers with its id and link, and has its result once it is approved", async () => {
    const { call } = await connect();
    const reader = await addPerson("viewer");
    const run = await call("run_skill", { skill: "team/pigeon", input: { to: reader.email, text: "Coo" } });
    expect(run).toMatchObject({
      isError: false,
      status: "waiting_approval",
      url: `${instance.url}/runs/${run.id}`,
      next: expect.stringContaining("A person must approve"),
    });
    expect((await call("get_run", { id: run.id })).status).toBe("waiting_approval");
    expect(await messagesTo(reader)).toEqual([]);

    const waiting = call("get_run", { id: run.id, wait: true });
    await approve(approver, await readRun(run.id));
    expect(await waiting).toMatchObject({ status: "succeeded", result: { data: "sent" } });
    expect(await messagesTo(reader)).toEqual(["Coo"]);
  });

  test("a mistake comes back as a result that names the fix", async () => {
    const { client, call } = await connect();
    const mistakes = [
      ["search_skills", { query: "tea" }, /request.*required/],
      ["load_skill", { skill: "team/brew-coffee" }, /Search for one/],
      ["load_skill", { skill: "brew-tea", file: "water.md" }, /logo\.png, references\/水 温\.md/],
      ["load_skill", { skill: "team/parrot@9.0.0" }, /Leave out @9\.0\.0/],
      ["run_skill", { skill: "team/parrot@9.0.0" }, /Leave out @9\.0\.0/],
      ["run_skill", { skill: "team/parrot", phrase: "Hello" }, /phrase.*skill, input, dryRun/],
      ["run_skill", { skill: "team/parrot", input: "Hello" }, /input: Must be a set of named fields/],
      ["run_skill", { skill: "team/brew-tea" }, /instructions/],
      ["get_run", { id: "run_none" }, /run_none was not found/],
    ] as const;
    for (const [tool, args, fix] of mistakes)
      expect
        .soft(await call(tool, args))
        .toMatchObject({ isError: true, error: { message: expect.stringMatching(fix) } });

    expect((await call("run_skill", { skill: "team/parrot", input: { phrase: [] } })).error).toMatchObject({
      errors: [{ field: expect.stringContaining("phrase"), message: "Must be text." }],
      inputSchema: { required: ["phrase"] },
    });
    await expect(client.callTool({ name: "parrot" })).rejects.toThrow("The tools are search_skills");
    // These are plain enough to forgive.
    expect((await call("load_skill", { skill: "周报助手", file: null })).skill).toBe(
      "team/zhou-bao-zhu-shou",
    );
  });

  test("the skills extension lists skills whose files pass the client's checks", async () => {
    const extension = new SkillsClient((await connect()).client);
    const { skills } = await extension.list();
    const ours = skills.filter(({ uri }) => uri.startsWith("skill://team/"));
    expect(ours).toHaveLength(6);
    for (const skill of ours) expect((await extension.read(skill)).verified).toBe(true);

    const { skill } = await extension.get("skill://team/brew-tea/SKILL.md");
    expect((await extension.read(skill)).text).toBe(ENGLISH["SKILL.md"]);
    expect((await extension.read(skill, "references/水 温.md")).text).toBe("Ninety degrees.\n");
    expect([...(await extension.read(skill, "logo.png")).bytes]).toEqual([...LOGO]);
  });

  test("a private skill answers as one that doesn't exist, except to its own people", async () => {
    async function lookFor(id: string, as: string) {
      const { client, call } = await connect(as);
      const extension = new SkillsClient(client);
      const answers = await Promise.all([
        call("load_skill", { skill: id }),
        call("load_skill", { skill: id.split("/")[1] }),
        call("load_skill", { skill: id, file: "index.mjs" }),
        extension.get(`skill://${id}/SKILL.md`).catch(String),
        client.readResource({ uri: `skill://${id}/index.mjs` }).catch(String),
      ]);
      const lists = await Promise.all([
        call("search_skills", { request: PRIVATE.request }),
        extension.list(),
      ]);
      return { client, call, answers, lists: lists.map((list) => JSON.stringify(list).includes("zebra")) };
    }
    const inside = await lookFor(PRIVATE.id, insiderToken);
    expect(inside.lists).toEqual([true, true]);
    expect(inside.answers.filter((answer) => typeof answer === "string" || answer.isError)).toEqual([]);

    const [hidden, missing] = [await lookFor(PRIVATE.id, token), await lookFor("vault/okapi-payroll", token)];
    expect(hidden.lists).toEqual([false, false]);
    expect(JSON.stringify(await hidden.client.listResources())).not.toContain("zebra");
    expect(JSON.stringify(hidden.answers).replaceAll("zebra", "okapi")).toBe(JSON.stringify(missing.answers));
    expect((await hidden.call("run_skill", { skill: PRIVATE.id })).error.code).toBe("not_found");
  });

  test("a token keeps to its namespaces and its scope, and ends when it is revoked", async () => {
    const limited = (limits: object) => execute(createToken, operator, { name: "limited", ...limits });
    const narrow = await connect((await limited({ namespaces: ["examples"] })).token);
    expect((await narrow.call("load_skill", { skill: "examples/word-counter" })).isError).toBe(false);
    expect((await narrow.call("run_skill", { skill: "team/parrot" })).error.code).toBe("not_found");
    expect(JSON.stringify(await narrow.call("search_skills", { request: "parrot" }))).not.toContain("team/");
    const { skills } = await new SkillsClient(narrow.client).list();
    expect(new Set(skills.map(({ uri }) => new URL(uri).host))).toEqual(new Set(["examples"]));

    const reading = await limited({ scope: "read" });
    const { call } = await connect(reading.token);
    expect((await call("search_skills", { request: "parrot" })).candidates[0].skill).toBe("team/parrot");
    expect((await call("load_skill", { skill: "team/parrot" })).isError).toBe(false);
    expect((await call("run_skill", { skill: "team/parrot", input: { phrase: "Hi" } })).error).toEqual({
      code: "forbidden",
      message: "This token can only search, read and install skills.",
    });
    await execute(revokeToken, operator, { id: reading.id });
    await expect(call("load_skill", { skill: "team/parrot" })).rejects.toThrow(/401|API token|nauthorized/);

    await expect(connect((await limited({ scope: "report" })).token)).rejects.toThrow(/403|only report/);
    await expect(connectMcp(instance.url, {}, negotiation)).rejects.toThrow(/401|API token|nauthorized/);
  });
});

test("an agent uploads a file with curl, runs a snippet on it, and downloads what that wrote", async () => {
  await addNamespace("studio", "private");
  const skill = await addLiveSkill({ "SKILL.md": skillMd("mirror", "Reverses a file.") }, "studio");
  const parameters = { source: { type: "string", format: "file" } };
  const reader = await addLiveSkill(echoSkill({ name: "reader", parameters }), "studio");
  const secret = await tokenFor(await addPerson("operator:studio"));
  const { client, call } = await connectMcp(instance.url, bearer(secret), LEGACY);
  const offersSnippets = async () => [
    (await client.listTools()).tools.some(({ name }) => name === "run_snippet"),
    "snippets" in (await call("load_skill", { skill })),
  ];
  expect(await offersSnippets()).toEqual([false, false]);
  await execute(configureNamespace, COMMAND_LINE, { name: "studio", allowSnippets: true });
  expect(await offersSnippets()).toEqual([true, true]);

  const refused = await call("run_skill", { skill: reader, input: { source: "logo.png" } });
  expect(refused.error.message).toContain("call upload_files");
  expect(JSON.stringify([refused, await call("load_skill", { skill: reader })])).not.toContain("base64");

  const shell = async (command: string) =>
    (await promisify(exec)(command, { cwd: instance.home, env: { PATH: process.env.PATH } as any })).stdout;
  fs.writeFileSync(path.join(instance.home, "logo.png"), LOGO);
  const { uploads } = await call("upload_files", { names: ["logo.png"] });
  const file = JSON.parse(await shell(uploads[0].command.replace("PATH", "logo.png")));
  const code = 'open("page.html", "wb").write(open("logo.png", "rb").read()[::-1])';
  const { artifacts, howToDownload } = await call("run_snippet", { skill, code, files: [file] });
  const [command] = /curl .*? DOWNLOAD_URL/.exec(howToDownload)!;
  await shell(command.replace("PATH", "saved").replace("DOWNLOAD_URL", artifacts[0].downloadUrl));
  expect([...fs.readFileSync(path.join(instance.home, "saved"))]).toEqual([...LOGO].toReversed());
  expect(Object.fromEntries((await fetch(artifacts[0].downloadUrl)).headers)).toMatchObject({
    "content-security-policy": expect.stringContaining("sandbox"),
    "x-content-type-options": "nosniff",
  });

  // As in 0.1.0, a program can still send base64, and fetch `url` with its token.
  const source = { name: "a.txt", base64: btoa("a") };
  expect(await call("run_skill", { skill: reader, input: { source } })).toMatchObject({
    status: "succeeded",
  });
  expect((await fetch(artifacts[0].url)).status).toBe(401);
  expect((await fetch(artifacts[0].url, { headers: bearer(secret) })).status).toBe(200);
});

test("a long skill, file or result comes over MCP in parts that no client cuts", async () => {
  const text = '第"一"行 🙂\n'.repeat(3000);
  const code = `export const main = () => ${JSON.stringify(text)};`;
  const files = {
    ...echoSkill({ name: "tome" }, code),
    "SKILL.md": `${skillMd("tome")}${text}`,
    "notes.md": text,
  };
  const skill = await addLiveSkill(files);
  const parameters = { word: { type: "string", description: text } };
  const wide = await addLiveSkill(echoSkill({ name: "wide", parameters }));
  const { call } = await connectMcp(instance.url, bearer(token), LEGACY);
  async function readAll(tool: string, args: object, field: string, offset = 0): Promise<string> {
    const part = await call(tool, { ...args, offset });
    expect(Buffer.byteLength(JSON.stringify(part))).toBeLessThan(24_000);
    expect(part[field].isWellFormed()).toBe(true);
    return part[field] + (part.nextOffset ? await readAll(tool, args, field, part.nextOffset) : "");
  }
  expect(await readAll("load_skill", { skill }, "instructions")).toBe(`Instructions.\n${text}`);
  expect(await readAll("load_skill", { skill, file: "notes.md" }, "text")).toBe(text);
  expect(await database().load.count({ where: { skillId: skill } })).toBe(1);
  expect(JSON.parse(await readAll("load_skill", { skill: wide }, "json")).inputSchema.properties).toEqual(
    parameters,
  );

  const run = await call("run_skill", { skill });
  expect(run).toMatchObject({
    status: "succeeded",
    next: expect.stringContaining(`get_run with id ${run.id}`),
  });
  const rest = await readAll("get_run", { id: run.id }, "resultJson", run.nextOffset);
  expect(JSON.parse(run.resultJson + rest).data).toBe(text);
});

test("the skills extension pages through a long list, and leaves out what isn't live", async () => {
  await addNamespace("many", "private");
  const maker = await addPerson("publisher:many");
  const names = Array.from({ length: 55 }, (_, at) => `s${at}`);
  const sources = names.map((name) => skillSource({ "SKILL.md": skillMd(name) }, name));
  await publishAll(sources, { actor: maker, namespace: "many", name: "upload" });
  await publish(maker, { "SKILL.md": skillMd("held") }, { namespace: "many", hold: true });

  const { client } = await connectMcp(instance.url, bearer(await tokenFor(maker)), LEGACY);
  const { skills } = await new SkillsClient(client).list();
  const listed = skills.filter(({ uri }) => uri.startsWith("skill://many/"));
  expect(listed.map(({ frontmatter }) => frontmatter.name).toSorted()).toEqual(names.toSorted());
});

test("MCP wants a token, and this server's own Host and Origin", async () => {
  // `fetch` doesn't let a caller set Host.
  const ping = (headers: Record<string, string>) =>
    new Promise<http.IncomingMessage>((resolve, reject) => {
      const accepts = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      http
        .request(`${instance.url}/api/mcp`, { method: "POST", headers: { ...accepts, ...headers } }, resolve)
        .on("error", reject)
        .end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }));
    }).then((response) => response.resume());
  const statusWith = async (headers: object) => (await ping({ ...bearer(token), ...headers })).statusCode;

  expect(await ping({})).toMatchObject({
    statusCode: 401,
    headers: { "www-authenticate": expect.stringMatching(/^Bearer resource_metadata=/) },
  });
  expect(await statusWith(bearer("sy_unknown"))).toBe(401);
  expect(await statusWith({ origin: instance.url })).toBe(200);
  expect(await statusWith({ host: "elsewhere.example" })).toBe(403);
  expect(await statusWith({ origin: "https://elsewhere.example" })).toBe(403);
  expect(await statusWith({ origin: "null" })).toBe(403);
});

test("the MCP conformance scenarios that need no fixtures pass, and fail where they should", async () => {
  // The rest call tools, prompts and resources by fixed names, or need logging or completion, which we don't declare.
  const { stdout, stderr } = await checkConformance(instance.url, bearer(token));
  for (const scenario of ["server-initialize", "ping", "tools-list", "resources-list", "prompts-list"])
    expect(stdout + stderr).toContain(`✓ ${scenario}: 1 passed, 0 failed`);
  expect(stdout).toContain("✓ dns-rebinding-protection: 2 passed, 0 failed");

  // Behind a proxy that hides the caller's Host and Origin, the server has nothing to refuse.
  const disguise = { ...bearer(token), host: new URL(instance.url).host, origin: instance.url };
  expect(await checkConformance(instance.url, disguise, "dns-rebinding-protection")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Expected HTTP 4xx for invalid Host/Origin headers, got 200"),
  });
});

describe("the skills CLI", () => {
  async function share(maker: Person, namespace: string, skills?: string[]) {
    const { id, url } = await execute(createShareLink, maker, { namespace, skills, expiresInDays: 1 });
    return { id, url: instance.url + new URL(url).pathname };
  }
  const statusOf = async ({ url }: { url: string }, file = "index.json") =>
    (await fetch(`${url}/.well-known/agent-skills/${file}`)).status;
  const frontmatterOf = (files?: Record<string, string>) => parse(files!["SKILL.md"]!.split(/^---$/m)[1]!);

  test("installs an English skill, a Chinese-named one and one with only a skill.yaml", async () => {
    const link = await share(admin, "team");
    const { code, installed } = await addSkills(link.url);
    expect([code, Object.keys(installed)]).toEqual([
      0,
      [
        expect.stringMatching(/^ba-mei-ge-.*-\w{8}$/),
        "bare-manifest",
        "brew-tea",
        "parrot",
        "pigeon",
        "zhou-bao-zhu-shou",
      ],
    ]);
    expect(installed["brew-tea"]).toMatchObject(ENGLISH);
    expect(frontmatterOf(installed["zhou-bao-zhu-shou"])).toEqual({
      name: "zhou-bao-zhu-shou",
      description: "把本周的工作整理成周报。",
    });
    expect(frontmatterOf(installed["bare-manifest"])).toEqual({
      name: "bare-manifest",
      description: "Explains: the travel policy.",
    });
    expect(installed.parrot!["SKILL.md"]).toContain("skillyard run team/parrot");
    // Its maker can see this one.
    expect(await statusOf(link, "zebra-payroll.zip")).toBe(404);
  });

  test("gets only live versions", async () => {
    await addNamespace("shelf", "private");
    const maker = await addPerson("publisher:shelf");
    const add = (name: string, version: string, hold = false) =>
      publish(
        maker,
        { "SKILL.md": skillMd(name, `Is ${version}.`, `version: ${version}`) },
        { namespace: "shelf", hold },
      );
    for (const name of ["kept", "yanked", "archived", "server-only"]) await add(name, "1.0.0");
    const link = await share(maker, "shelf");
    await add("kept", "2.0.0");
    for (const name of ["kept", "yanked", "archived", "server-only"])
      expect(await statusOf(link, `${name}.zip`)).toBe(200);

    await add("kept", "3.0.0", true);
    await add("held", "1.0.0", true);
    await publish(maker, senderSkill({ name: "unreviewed" }), { namespace: "shelf" });
    await execute(yankVersion, maker, { skill: "shelf/kept", version: "2.0.0", reason: "Wrong" });
    await execute(yankVersion, maker, { skill: "shelf/yanked", version: "1.0.0", reason: "Wrong" });
    await execute(archiveSkill, maker, { skill: "shelf/archived", archived: true });
    await execute(configureSkill, await reload(admin), { skill: "shelf/server-only", serverOnly: true });

    const { installed } = await addSkills(link.url);
    expect(Object.keys(installed)).toEqual(["kept"]);
    expect(frontmatterOf(installed.kept).description).toBe("Is 1.0.0.");
    for (const name of ["held", "unreviewed", "yanked", "archived", "server-only"])
      expect([name, await statusOf(link, `${name}.zip`)]).toEqual([name, 404]);
  });

  test("a link serves only what it names, and ends when its maker loses access", async () => {
    const maker = await addPerson("publisher:team", "viewer");
    const link = await share(maker, "team", ["brew-tea"]);
    expect([await statusOf(link, "brew-tea.zip"), await statusOf(link, "parrot.zip")]).toEqual([200, 404]);
    await expect(share(maker, "vault")).rejects.toMatchObject({ code: "not_found" });
    await expect(share(maker, "team", [PRIVATE.id])).rejects.toThrow(`Not found in team: ${PRIVATE.id}`);

    await execute(setRoles, COMMAND_LINE, { email: maker.email, namespace: "team", roles: [] });
    expect(await addSkills(link.url)).toEqual({ code: 1, installed: {} });
    expect(await statusOf(link, "brew-tea.zip")).toBe(404);
  });
});

describe("function calling", () => {
  type Answer = Parameters<typeof startModel>[0];
  const calling =
    (name: string, args: object): Answer =>
    (_, response) => {
      const call = { id: "call_1", type: "function", function: { name, arguments: JSON.stringify(args) } };
      response.end(JSON.stringify({ choices: [{ message: { role: "assistant", tool_calls: [call] } }] }));
    };
  const lastResult = ({ messages }: any) => JSON.parse(messages.at(-1).content);
  const namesIn = ({ tools }: any): string[] => tools.map((tool: any) => tool.function.name);

  test("the example agent goes from a request to a result, past a mistake and an approval", async () => {
    const reader = await addPerson("viewer");
    const model = await startModel(
      calling("team__pigeon", { to: reader.email }),
      calling("team__pigeon", { to: reader.email, text: "Coo" }),
      "It has flown.",
    );
    const agent = startOpenAiAgent(instance.url, token, "send a note by pigeon");
    await expect.poll(agent.stderr).toMatch(/\n/);
    expect(agent.stderr()).toContain(`Waiting for approval: ${instance.url}/runs/`);
    expect([model.asked().length, await messagesTo(reader)]).toEqual([2, []]);
    await approve(approver, await readRun(agent.stderr().trim().split("/").at(-1)!));

    expect(await agent.ended).toMatchObject({ code: 0, stdout: "It has flown.\n" });
    const [first, second, third] = model.asked();
    expect([namesIn(first)[0], breachesOf(first.tools)]).toEqual(["team__pigeon", []]);
    expect(lastResult(second).error.message).toMatch(/text.*required/);
    expect(lastResult(third)).toMatchObject({ status: "succeeded", result: { data: "sent" } });
    expect(await messagesTo(reader)).toEqual(["Coo"]);
  });

  test("the example agent switches reasoning off for a model that takes tools only so", async () => {
    const model = await startModel(
      (_, response) =>
        response
          .writeHead(400)
          .end('{"error": {"message": "Function tools with reasoning_effort are not supported"}}'),
      "Thinking.\n</think>\n\nHello.",
    );
    const { stdout } = await startOpenAiAgent(instance.url, token, "say hello").ended;
    expect([stdout, model.asked()[1].reasoning_effort]).toEqual(["Hello.\n", "none"]);
  });

  test("the example agent is not offered a private skill, and can't call it by name", async () => {
    const model = await startModel(
      calling("vault__zebra-payroll", {}),
      calling("use_skills", { action: "run_skill", skill: PRIVATE.id }),
      "There is none.",
    );
    expect((await startOpenAiAgent(instance.url, token, PRIVATE.request).ended).code).toBe(0);
    const [first, ...later] = model.asked();
    expect(JSON.stringify(first.tools)).not.toContain("zebra");
    expect(later.map((asked) => lastResult(asked).error.code)).toEqual(["not_found", "not_found"]);
    expect(namesIn(await post("/tools", { request: PRIVATE.request }, insiderToken))[0]).toBe(
      "vault__zebra-payroll",
    );
  });

  test("the dispatcher is valid, and does what each tool does", async () => {
    const offer = await post("/tools", {});
    expect([namesIn(offer), breachesOf(offer.tools)]).toEqual([["use_skills"], []]);
    // As a model may: every field, with null for those that it has no use for.
    const blank = Object.fromEntries(
      Object.keys(offer.tools[0].function.parameters.properties).map((field) => [field, null]),
    );
    const use = (args: object) =>
      post("/tools/call", {
        name: "use_skills",
        arguments: JSON.stringify({ ...blank, ...args }),
        taskId: "birds",
      });

    const [{ skill }] = (await use({ action: "search_skills", request: "parrot" })).candidates;
    expect((await use({ action: "load_skill", skill, request: "parrot" })).name).toBe("parrot");
    const run = await use({ action: "run_skill", skill, input: '{"phrase":"Hi"}' });
    expect((await use({ action: "get_run", id: run.id })).result.data).toEqual({ phrase: "Hi" });
    expect((await readRun(run.id)).taskId).toBe("birds");
    expect((await use({ action: "fly" })).error.message).toContain("search_skills, load_skill");
  });

  test("a shortlist with Chinese and long names is valid, and its functions can be called", async () => {
    const offer = await post("/tools", { request: "整理供应商发票，再写周报", limit: 100 });
    expect(breachesOf(offer.tools)).toEqual([]);
    const long = namesIn(offer).find((name) => name.startsWith("team__ba-mei-ge"));
    const run = await post("/tools/call", { name: long, arguments: '{"rows":[1]}', routeId: offer.routeId });
    expect(run.result.data).toEqual({ rows: [1] });
    expect(namesIn(offer)).toContain("team__zhou-bao-zhu-shou");
    expect((await post("/tools/call", { name: "team__zhou-bao-zhu-shou" })).instructions).toContain(
      "Instructions.",
    );
  });

  test("a rejected run tells the model why", async () => {
    const input = { to: operator.email, text: "Coo" };
    const { id } = await post("/tools/call", { name: "team__pigeon", arguments: input });
    const { digest } = (await readRun(id)).approval!;
    await execute(decideRun, approver, { id, digest, decision: "reject", reason: "Too windy" });
    expect(
      await post("/tools/call", { name: "use_skills", arguments: { action: "get_run", id } }),
    ).toMatchObject({
      status: "rejected",
      reason: "Too windy",
    });
  });
});
