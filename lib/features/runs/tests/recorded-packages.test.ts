// The real pip and npm, against indexes that the tests serve. A new data folder plays another worker's machine.

import fs from "node:fs";
import path from "node:path";

import { expect, test } from "vitest";

import { setSkillPolicy } from "@/lib/features/approvals/policies/set-approval-policy";
import { database } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder, tarGz } from "@/lib/testing/archives";
import { dumpTables, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { startNpmRegistry, startPythonIndex, wheelOf } from "@/lib/testing/packages";
import { addPerson } from "@/lib/testing/people";
import { approveAndRun, nodeSkill, preview, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { setEnv, startWeb } from "@/lib/testing/servers";
import { addLiveSkill } from "@/lib/testing/skills";

import { installPackagesEarly } from "../jobs/install-packages-early";
import { prunePackages } from "../jobs/prune-packages";

withDatabase();

async function yamlWheel(version: string, metadata = "") {
  const wheel = await wheelOf("pyyaml", version, { "yaml.py": `VERSION = "${version}"` }, metadata);
  return { [`pyyaml-${version}-py3-none-any.whl`]: wheel };
}

test("a well-known import is installed early from the admin's index, and every worker and approval keeps that version", async () => {
  const wheels = await yamlWheel("1.0");
  const index = await startPythonIndex(wheels);
  setEnv("SKILLYARD_INSTALL_EARLY", "on");
  const skill = await addLiveSkill(
    pythonSkill({ permissions: { allow: ["inbox.send"] } }, "import yaml\nreturn yaml.VERSION"),
  );
  await runJob(installPackagesEarly);
  expect(await installPackagesEarly.due(database())).toEqual([]);
  const home = process.env.SKILLYARD_HOME!;
  setEnv("SKILLYARD_HOME", newFolder());
  expect(await installPackagesEarly.due(database())).toHaveLength(1);
  setEnv("SKILLYARD_HOME", home);
  Object.assign(wheels, await yamlWheel("2.0"));
  index.received.length = 0;

  const waiting = await preview(await addPerson("operator"), skill);
  expect(waiting.approval?.preview.packages).toMatchObject([{ versions: ["pyyaml==1.0"] }]);
  expect(index.received).toEqual([]);

  // This setting would choose the newer version for any run that was not approved with the older.
  setEnv("SKILLYARD_PYTHON_PACKAGES", "pyyaml>=2");
  setEnv("SKILLYARD_HOME", newFolder());
  expect(await approveAndRun(waiting)).toMatchObject({
    result: { data: "1.0" },
    log: expect.stringContaining("Installed"),
  });
  expect(await dumpTables()).not.toContain("made-up-password");

  const folder = path.join(process.env.SKILLYARD_HOME!, "packages");
  const [kept, ...old] = fs.readdirSync(folder);
  for (const name of old) fs.utimesSync(path.join(folder, name), 0, 0);
  await runJob(prunePackages);
  expect(fs.readdirSync(folder)).toEqual([kept]);
});

test("a lock file is honoured, and a package that can't be installed stops only the script that needs it", async () => {
  const wheels = { ...(await yamlWheel("1.0")), ...(await yamlWheel("2.0")) };
  const index = await startPythonIndex(wheels);
  const filesWith = (name: string, hash: string) => ({
    "SKILL.md": skillMd(name),
    "requirements.txt": "absent",
    "uv.lock": `[[package]]\nname = "pyyaml"\nversion = "1.0"\nwheels = [{ hash = "sha256:${hash}" }]`,
    "scripts/needy.py": "import absent",
    "scripts/future.py": '# /// script\n# requires-python = ">=3.99"\n# ///\n',
    "scripts/read.py": "import yaml\nprint('read', yaml.VERSION)",
    "scripts/start.sh": 'PYTHONPATH=. python3 "$(dirname "$0")/read.py"',
  });
  const run = await runnerOf(filesWith("locked", sha256(wheels["pyyaml-1.0-py3-none-any.whl"]!)));
  expect(await run({ script: "scripts/start.sh" })).toMatchObject({
    result: { content: "read 1.0" },
    log: expect.stringContaining("could not be installed: absent"),
  });
  expect((await run({ script: "scripts/needy.py" })).error?.code).toBe("dependency_error");

  expect((await run({ script: "scripts/future.py" })).error?.message).toContain("requires Python >=3.99");

  // A request with no dry run binds what is recorded.
  await execute(setSkillPolicy, await addPerson("admin"), {
    skill: "default/locked",
    rules: [{ decision: "ask" }],
  });
  const { approval } = await preview(await addPerson("operator"), "default/locked", {
    script: "scripts/start.sh",
  });
  expect(approval?.preview).toMatchObject({ packages: [{ versions: ["pyyaml==1.0"] }] });

  const other = await runnerOf({ ...filesWith("tampered", "ab12"), "requirements.txt": "" });
  expect((await other({ script: "scripts/read.py" })).log).toContain("pyyaml==1.0 doesn't match the hashes");
  expect(index.received.filter((request) => request.path.startsWith("/files/"))).toHaveLength(1);
});

test("a wheel can't have source code built by naming its address", async () => {
  const canary = path.join(newFolder(), "built");
  const source = await tarGz({
    "source-1.0/pyproject.toml":
      '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]',
    "source-1.0/backend.py": `open(${JSON.stringify(canary)}, "w")`,
  });
  const web = await startWeb({ secure: false, answer: (_, response) => response.end(source) });
  await startPythonIndex(await yamlWheel("1.0", `Requires-Dist: source @ ${web.url}/source-1.0.tar.gz\n`));
  const run = await runnerOf({ "SKILL.md": skillMd("sly"), "run.py": "import yaml" });
  expect(await run()).toMatchObject({
    error: { code: "dependency_error" },
    log: expect.stringContaining("would have to be built"),
  });
  expect(fs.existsSync(canary)).toBe(false);
});

test("npm uses the admin's registry with its token, and checks package-lock.json's hashes", async () => {
  const registry = await startNpmRegistry();
  setEnv("SKILLYARD_NPM_REGISTRY", `http://:made-up-token@${registry.host}`);
  const packages = {
    "node_modules/ms": {
      version: "2.1.3",
      resolved: `${registry.url}/elsewhere.tgz`,
      integrity: `sha1-${btoa("a".repeat(20))}`,
    },
  };
  const run = await runnerOf({
    ...nodeSkill({}, 'return (await import("ms")).default("1s");'),
    "package.json": JSON.stringify({ dependencies: { ms: "^2" } }),
    "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }),
  });
  expect(await run()).toMatchObject({
    error: { code: "dependency_error" },
    log: expect.stringContaining("EINTEGRITY"),
  });
  expect(registry.received).toMatchObject([
    { path: "/ms", headers: { authorization: "Bearer made-up-token" } },
  ]);
});
