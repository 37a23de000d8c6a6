import getPort from "get-port";
import { expect, test } from "vitest";

import { withDatabase } from "@/lib/testing/database";
import { addConnection, nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { allowPrivate, startTeamDatabase, startWeb } from "@/lib/testing/servers";

withDatabase("file");

const spawning = { permissions: { allow: ["process.spawn"] } };

test.each([
  ["a missing Python package", pythonSkill({ name: "a" }, "import no_such_package"), "requirements.txt"],
  ["a missing npm package", nodeSkill({ name: "b" }, "await import('no-such-package');"), "package.json"],
  [
    "a missing program",
    pythonSkill({ name: "c", ...spawning }, "import subprocess\nsubprocess.run(['no-such-program'])"),
    "install the program",
  ],
  ["a typing mistake", pythonSkill({ name: "d" }, "return reqest"), "bug in the skill's code"],
  ["a file that the input names", pythonSkill({ name: "e" }, "open('absent.csv')"), "Check the input"],
])("the advice fits %s", async (_, files, advice) => {
  expect((await (await runnerOf(files))()).error).toMatchObject({
    code: "skill_error",
    advice: expect.stringContaining(advice),
  });
});

test("the advice fits a mail outage, even where the skill words the error itself", async () => {
  const host = `127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
  allowPrivate(host);
  await addConnection("mail", `smtp://${host}?from=skills@example.com`);
  const code = `try { await mail.send("a@example.com", "Hi", "Hi"); }
    catch { return { status: "error", content: "Not sent" }; }`;
  const run = await runnerOf(
    nodeSkill({ name: "f", permissions: { allow: ["smtp.send"], connections: ["mail"] } }, code),
  );
  expect((await run()).error?.advice).toContain("The mail server is down");
});

test("the advice fits a web service that fails or hangs, and not one that answered a retry", async () => {
  const web = await startWeb({
    answer: ({ path }, response) => path !== "/hang" && response.writeHead(Number(path.slice(1))).end(),
  });
  const fields = {
    name: "g",
    executor: { entrypoint: "executor.py:main", timeout_seconds: 3 },
    permissions: { allow: ["http.get"], hosts: [new URL(web.url).host] },
  };
  const code = `import contextlib, urllib.request
for path in request["paths"]:
    with contextlib.suppress(OSError):
        urllib.request.urlopen("${web.url}/" + path)
raise ValueError("No answer")`;
  const run = await runnerOf(pythonSkill(fields, code));
  const adviceFor = async (...paths: string[]) => (await run({ paths })).error?.advice;
  expect(await adviceFor("503")).toContain("down or busy");
  expect(await adviceFor("401")).toContain("credentials");
  expect(await adviceFor("503", "200")).toContain("Check the input");
  expect(await adviceFor("hang")).toContain("down or busy");
});

test("the advice tells a bad statement from a bad value", async () => {
  await addConnection("sales", (await startTeamDatabase("SELECT 1")).url);
  const fields = { name: "h", permissions: { allow: ["database.read"], connections: ["sales"] } };
  const run = await runnerOf(nodeSkill(fields, "await db.query('sales', input.sql);"));
  expect((await run({ sql: "SELECT * FROM absent" })).error?.advice).toContain("rejected the skill's SQL");
  expect((await run({ sql: "SELECT 'x'::int" })).error?.advice).toContain("Check the input");
});
