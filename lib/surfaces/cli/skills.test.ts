// init, check, run, test, publish from git, and sync, through the built command line.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { pick } from "es-toolkit";
import { beforeAll, expect, onTestFinished, test } from "vitest";

import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder, tarGz } from "@/lib/testing/archives";
import { type Instance, newInstance } from "@/lib/testing/command-line";
import { databaseUrl, withDatabase } from "@/lib/testing/database";
import { answerAndJudge, apologySkill } from "@/lib/testing/evaluations";
import { loadExamplesUntested } from "@/lib/testing/examples";
import { echoSkill, senderSkill, skillMd } from "@/lib/testing/files";
import { newRepository, serveRepository } from "@/lib/testing/git";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { startModel } from "@/lib/testing/servers";

withDatabase("file");

async function commandLine(settings = {}) {
  const instance = await newInstance(settings);
  onTestFinished(() => instance.remove());
  return instance;
}

let server: Instance;
let SKILLYARD_TOKEN: string;
let repository: ReturnType<typeof newRepository>, repositoryUrl: string;

beforeAll(async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-repository-"));
  repository = newRepository(folder);
  const git = await serveRepository(folder);
  repositoryUrl = git.url;
  server = await newInstance({ DATABASE_URL: databaseUrl(), SKILLYARD_ALLOW_PRIVATE_HOSTS: git.host });
  await loadExamplesUntested();
  SKILLYARD_TOKEN = await tokenFor(await addPerson("publisher"));
  await server.start(["serve"]);
  return async () => {
    await server.remove();
    git.close();
    fs.rmSync(folder, { recursive: true });
  };
});

/** The command line, logged in to the server that these tests share. */
const loggedIn = (...args: string[]) => server.run(args, { SKILLYARD_TOKEN });

test("check needs no server, never fails on advice, and fails on what is severe or unreadable", async () => {
  const { run, home } = await commandLine();
  const files = {
    "a/值班表/skill.md": "排出值班顺序。",
    "card/v1/SKILL.md": skillMd("card"),
    "card/v2/SKILL.md": skillMd("card"),
  };
  const tree = newFolder(files);
  const first = await run(["check", tree, "--json"]);
  expect([first.code, JSON.parse(first.stdout)]).toMatchObject([
    0,
    [
      {
        path: "a/值班表",
        name: "值班表",
        slug: "zhi-ban-biao",
        description: "排出值班顺序。",
        files: ["skill.md"],
        risk: "low",
      },
      { path: "card", version: "2.0.0" },
    ],
  ]);
  expect([
    (await run(["check", tree, "--strict"])).code,
    (await run(["check", `${tree}/card`, "--strict"])).code,
  ]).toEqual([1, 0]);
  expect((await run(["check", tree, "--mute", "example-requests"])).stdout).not.toContain("example-requests");

  const twins = newFolder({ "a/SKILL.md": skillMd("twin"), "b/SKILL.md": skillMd("twin") });
  expect(await run(["check", twins])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Rename one of them"),
  });

  const archive = path.join(tree, "all.tgz");
  fs.writeFileSync(archive, await tarGz({ ...files, "card/v1/go.sh": "\nrm -rf /" }));
  expect(await run(["check", archive])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('card/v1/go.sh:2  "rm -rf /"'),
  });
  expect(await run(["check", `${tree}/nowhere`, "--json"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^\[{"path":".","error":"There is no folder/),
  });
  expect(fs.readdirSync(home)).toEqual([]);
});

test("what init writes is published and runs, and init overwrites nothing", async () => {
  for (const kind of ["python", "javascript"]) {
    const folder = path.join(newFolder(), `问候 ${kind}`);
    await loggedIn("init", folder, "--kind", kind);
    expect(await loggedIn("init", folder)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("nothing was written"),
    });
    const [{ skill }] = JSON.parse((await loggedIn("publish", folder, "--json")).stdout);
    expect(await loggedIn("test", folder)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("1 case, 0 failed"),
    });
    expect(JSON.parse((await loggedIn("run", skill, "--input", '{"person": "all"}')).stdout)).toEqual({
      greeting: "Dear all,",
    });
  }
});

test("run and snippet send a folder with its structure, to a server and to a skill here", async () => {
  const skill = newFolder({
    "SKILL.md": "---\nname: lister\ndescription: Lists files.\n---\nRun list.py.\n",
    "list.py":
      'import json, os\nprint(json.dumps(sorted(f"{top[2:]}/{name}" for top, _, names in os.walk(".") for name in names)))',
  });
  const names = ["unpacked/[Content_Types].xml", "unpacked/_rels/.rels", "unpacked/word/document.xml"];
  const folder = path.join(
    newFolder(Object.fromEntries([...names, "unpacked/.env"].map((name) => [name, name]))),
    "unpacked",
  );
  await loggedIn("publish", skill);
  const command = ["--", "python3", "list.py", "--json"];
  expect(JSON.parse((await loggedIn("run", skill, "--file", folder, ...command)).stdout)).toEqual(names);
  expect((await loggedIn("run", skill, "--", "other.py")).stderr).toContain('Must be one of: "list.py"');
  const input = JSON.stringify({ files: [folder] });
  expect(
    JSON.parse(
      (await loggedIn("run", "default/lister", "--task", "t", "--workspace", "--input", input)).stdout,
    ),
  ).toEqual(names);
  const odd = JSON.stringify({ files: [{ name: "a:b.txt", base64: "" }] });
  await loggedIn("run", "default/lister", "--task", "t", "--workspace", "--input", odd);
  const saved = newFolder();
  await loggedIn("workspace", "t", "--download", saved);
  expect(fs.readdirSync(saved)).toEqual(["a:b.txt", "unpacked"]);
  expect(fs.readFileSync(path.join(saved, names[1]!), "utf8")).toBe(names[1]);
  expect((await loggedIn("workspace", "t", "--download", saved)).stderr).toContain("is not an empty folder");
  expect((await loggedIn("workspace", "t", "--empty")).stdout).toBe("Deleted 4 files.");
  const snippet = ["--file", folder, "--language", "shell", "--code", "cat unpacked/word/*"];
  expect((await loggedIn("snippet", "lister", ...snippet)).stderr).toContain("Snippets are turned off");
  await execute(configureNamespace, COMMAND_LINE, { name: "default", allowSnippets: true });
  for (const target of ["lister", skill])
    expect((await loggedIn("snippet", target, ...snippet)).stdout).toBe(names[2]);
  fs.symlinkSync(path.join(skill, "list.py"), path.join(folder, "link"));
  expect((await loggedIn("run", "default/lister", "--file", folder)).stderr).toContain(
    "link is a symbolic link",
  );
});

test("publish sends a folder, prints a result for each skill, and fails if any is refused", async () => {
  const tree = newFolder({ "值班表/SKILL.md": "排出下周的值班顺序。" });
  const alone = await commandLine();
  expect((await alone.run(["publish", tree], { SKILLYARD_TOKEN })).stderr).toContain(
    `Skillyard doesn't answer at ${alone.url}`,
  );

  const publish = (...args: string[]) => loggedIn("publish", ...args);
  const first = await publish(tree, "--json", "--hold");
  expect([first.code, JSON.parse(first.stdout)]).toEqual([
    0,
    [{ skill: "default/zhi-ban-biao", name: "值班表", version: "1.0.0", status: "held" }],
  ]);

  fs.mkdirSync(path.join(tree, "bad"));
  fs.writeFileSync(path.join(tree, "bad/skill.yaml"), "name: bad");
  const second = await publish(tree);
  expect(second.code).toBe(1);
  expect(second.stdout).toMatch(
    /^unchanged +default\/zhi-ban-biao@1\.0\.0\nrefused +bad: skill\.yaml: A description is required.*\n\n1 skill accepted, 1 refused\.$/,
  );
  expect((await publish(tree, "--namespace", "nowhere")).stdout).toContain(
    "The namespace nowhere was not found.",
  );
});

test("publish takes a git URL with a ref and a subfolder, and sync fails CI when a skill is refused", async () => {
  repository.commit({
    "team/a/SKILL.md": skillMd("a", "Brews oolong tea."),
    "synced/b/SKILL.md": skillMd("b"),
  });
  repository.git("branch", "stable");
  repository.commit({ "team/c/SKILL.md": skillMd("c", "Brews oolong tea.") });

  expect(
    (await loggedIn("publish", `file://${repository.folder}`, "--ref", "stable", "--path", "team")).stdout,
  ).toMatch(/^live +default\/a@1\.0\.0$/);
  expect((await loggedIn("publish", `${repositoryUrl}#main:team/c`)).stdout).toMatch(
    /^live +default\/c@1\.0\.0\n +Similar skills: default\/a$/,
  );

  const response = await fetch(`${server.url}/api/v1/sources`, {
    method: "POST",
    headers: { authorization: `Bearer ${SKILLYARD_TOKEN}` },
    body: JSON.stringify({ url: repositoryUrl, path: "synced", everyMinutes: null }),
  });
  const { id } = await response.json();
  expect(await loggedIn("sync", id)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("default/b@1.0.0"),
  });
  repository.commit({ "synced/bad/skill.yaml": "name: bad" });
  expect(await loggedIn("sync", id)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/refused +bad: /),
  });
});

test("a folder runs with no server, shows its steps, and sends nothing", async () => {
  const { run } = await commandLine();
  const { code, stdout, stderr } = await run([
    "run",
    newFolder(senderSkill()),
    "--debug",
    "--input",
    '{"to": "a@example.com", "text": "你好"}',
  ]);
  expect([code, stdout]).toEqual([0, 'Would perform inbox.send to a@example.com\n"sent"']);
  expect(stderr).toMatch(/\d+ ms +Checked the input.*你好[^]*Recorded inbox.send[^]*Ran index.mjs:main/);
  expect(await run(["run", newFolder(senderSkill()), "--input", "{"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--input is not valid JSON"),
  });
});

test("skillyard test passes cases with no server or connection, and says where a case fails", async () => {
  const { run } = await commandLine();
  for (const example of ["word-counter", "announcement-sender", "email-sender"])
    expect(await run(["test", `skills/${example}`])).toMatchObject({ code: 0 });
  const cases = [
    { name: "wrong", input: { n: 1 }, expect: { result: { data: { n: 2 } } } },
    { name: "refused", input: { n: "x" }, expect: { error: { code: "invalid_input" } } },
  ];
  const { code, stdout } = await run([
    "test",
    newFolder({ ...echoSkill({ parameters: { n: "integer" } }), "tests/a.yaml": JSON.stringify(cases) }),
    "--json",
  ]);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    [{ passed: false, problems: ["result.data.n: expected 2, but got 1."] }, { passed: true }],
  ]);
});

test("a folder gets only the secrets that are meant for it", async () => {
  const { run } = await commandLine();
  const folder = newFolder(
    echoSkill(
      { permissions: { secrets: ["TOKEN"] } },
      "export const main = () => `It is ${process.env.TOKEN}`;",
    ),
  );
  expect((await run(["run", folder], { TOKEN: "of some other program" })).stderr).toContain(
    "SKILLYARD_SECRET_TOKEN",
  );
  expect((await run(["run", folder], { SKILLYARD_SECRET_TOKEN: "made up" })).stdout).toBe(
    'Part of the result matched a secret, and was replaced with [secret].\n"It is [secret]"',
  );
});

test("doctor says what is missing, and with no Python the other languages still run", async () => {
  const { run } = await commandLine({ PATH: newFolder() });
  const { code, stdout } = await run(["doctor"]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(
      /no +Python skills +No usable Python[^]*yes +JavaScript[^]*yes +Shell[^]*no +Prompt skills/,
    ),
  ]);
  expect((await run(["run", "skills/word-counter", "--input", '{"text": "a"}'])).stderr).toContain(
    "No usable Python",
  );
  expect((await run(["test", "skills/text-statistics"])).code).toBe(0);
});

test("skillyard test routes a tree's golden cases among its skills, and fails when one is taken", async () => {
  const { run } = await commandLine();
  const tree = {
    "merger/SKILL.md": skillMd("merger", "Combines PDF files."),
    "merger/evals/a.json": '[{"query": "combine scanned receipts into one PDF", "should_trigger": true}]',
  };
  expect((await run(["test", newFolder(tree)])).code).toBe(0);
  expect(
    (await run(["test", newFolder({ ...tree, "twin/SKILL.md": skillMd("twin", "Combines PDF files.") })]))
      .code,
  ).toBe(1);
  const withThief = newFolder({
    ...tree,
    "receipts/SKILL.md": skillMd("receipts", "Combines scanned receipts."),
  });
  expect(await run(["test", withThief])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +merger: .*\n +It reaches receipts/),
  });
});

test("skillyard test calls a model only with --evaluate, and fails on a clear regression or below a floor", async () => {
  const { run } = await commandLine();
  const { received } = await startModel(answerAndJudge);
  const model = pick(process.env, ["SKILLYARD_CHAT_MODEL", "OPENAI_BASE_URL"]) as Record<string, string>;
  const [good, bad] = [newFolder(apologySkill("sorry")), newFolder(apologySkill("no"))];
  expect((await run(["test", good], model)).stderr).toContain("only with --evaluate");
  expect(received).toEqual([]);
  const evaluate = (folder: string, against: string) =>
    run(
      ["test", folder, "--evaluate", "--against", against, "--repeats", "1", "--min-pass-rate", "80"],
      model,
    );
  expect(await evaluate(good, bad)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("18 model calls"),
  });
  expect(await evaluate(bad, good)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /FAILED +it is not clearly worse than the earlier.*passed +it is not clearly worse than no skill.*FAILED +its pass rate/s,
    ),
  });
});

test("a mistake in the arguments is printed as JSON with --json", async () => {
  const { run } = await commandLine();
  expect(await run(["admin", "create-user", "a@example.com", "--json"])).toEqual({
    code: 1,
    stdout: `{"error":"required option '--role <roles>' not specified"}`,
    stderr: "",
  });
  expect(await run(["check"])).toEqual({
    code: 1,
    stdout: "",
    stderr: "error: missing required argument 'path'\nAdd --help for usage.",
  });
  expect(await run(["check", "--json", "--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Usage/),
  });
});

test("an error that quotes a skill sends the terminal no escape sequence", async () => {
  const { run } = await commandLine();
  const folder = newFolder(echoSkill({ executor: { entrypoint: "\u001B[2J.py" } }));
  expect((await run(["run", folder])).stderr).toContain('has no file "\uFFFD[2J.py"');
});
