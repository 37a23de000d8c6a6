import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { expect, onTestFinished, test, vi } from "vitest";

import { inspectMachine } from "@/lib/engine/sandbox/inspect-machine";
import { DOCUMENT_TOOLS } from "@/lib/engine/sandbox/tools/document-tools";
import { locateTools } from "@/lib/engine/sandbox/tools/locate-tools";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { getSystemHealth } from "@/lib/features/system/get-system-health";
import { recordHeartbeat } from "@/lib/features/system/shared/workers";
import { database } from "@/lib/platform/database/database";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { addPerson } from "@/lib/testing/people";
import { pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill } from "@/lib/testing/skills";

import { programChecker } from "./watch-programs";

withDatabase();

test("a worker withdraws the programs that don't work in the jail, and says why", async () => {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "programs-test-")));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    locateTools("/var/lib/skillyard");
    fs.rmSync(folder, { recursive: true });
  });
  const write = (name: string, code: string) =>
    fs.writeFileSync(path.join(folder, name), `#!/bin/sh\n${code}`, { mode: 0o755 });
  fs.mkdirSync(path.join(folder, "bin"));
  write("closed", "true");
  for (const name of ["bin/soffice", "bin/wrapper"]) write(name, `exec ${folder}/closed`);
  write("bin/later", `test -e ${folder}/broken && exec ${folder}/closed; true`);
  write("bin/terse", "echo unknown option; exit 2");
  vi.stubEnv("SKILLYARD_PROGRAMS", `${folder}/bin,/proc`);

  const machine = await inspectMachine("/var/lib/skillyard");
  await recordHeartbeat(database(), "wrk_test", machine);
  const check = programChecker("wrk_test", machine, new AbortController().signal);
  const admin = await addPerson("admin");
  const lacks = async (program: string) => {
    const fields = { name: program, environment_requirements: { programs: [program] } };
    const skill = await addLiveSkill(pythonSkill(fields, "pass"));
    await check();
    return (await execute(getSkill, admin, { skill })).unavailable;
  };
  expect(await lacks("terse")).toBeNull();
  expect(await lacks("soffice")).toMatch(/failed a test in the sandbox \(.*closed: Permission denied/);
  expect(await lacks("wrapper")).toMatch(/does not start in the sandbox .* SKILLYARD_READABLE_PATHS/);
  // A program is tried when a skill first requires it.
  write("broken", "");
  expect(await lacks("later")).toContain("The program later is unavailable.");

  const { abilities } = (await execute(getSystemHealth, admin, {})).workers[0]!;
  const works = Object.fromEntries(abilities.map((each) => [each.name, each.works]));
  expect(works).toMatchObject({ multiprocessing: true, "Added programs": true, "Added paths": false });
  const installed = DOCUMENT_TOOLS.filter(({ programs }) => fs.existsSync(`/usr/bin/${programs[0]}`));
  expect(installed.filter(({ name }) => name !== "LibreOffice" && !works[name])).toEqual([]);
});
