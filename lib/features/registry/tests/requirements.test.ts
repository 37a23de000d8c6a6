import { expect, test } from "vitest";

import { startRun } from "@/lib/features/runs/start-run";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addConnection, announceThisMachine, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { allowPrivate } from "@/lib/testing/servers";
import { addLiveSkill } from "@/lib/testing/skills";

import { getSkill } from "../catalog/get-skill";
import { listSkills } from "../catalog/list-skills";

withDatabase();

const withYaml = (fields: string, more = {}) => ({
  "skill.yaml": `description: Tries.\n${fields}`,
  "executor.py": "def main(_): pass",
  ...more,
});

test.each([
  [
    withYaml("environment_requirements: { programs: [cat, no-such-program] }"),
    "The program no-such-program is not installed, or can't run in the sandbox. An admin can",
  ],
  [
    withYaml('environment_requirements: { python: ">=3.10" }'),
    "needs Python >=3.10, but 3.9.2 is installed.",
  ],
  [withYaml("environment_requirements: { python: 3.10 }"), "needs Python >=3.10"],
  [withYaml("environment_requirements: { python: newest }"), "is not a valid range"],
  [withYaml("", { "requirements.txt": "greet" }), "pip is not installed"],
  [withYaml("permissions: { allow: [llm.chat] }"), "needs a chat model"],
  [
    withYaml("permissions: { connections: [crm], secrets: [TOKEN] }"),
    "the connection crm and the secret TOKEN",
  ],
  [
    withYaml("permissions: { allow: [http.get], hosts: [169.254.169.254] }"),
    "169.254.169.254 has a private address",
  ],
  [withYaml("executor: { entrypoint: a.rb }", { "a.rb": "" }), "only Python, JavaScript"],
])("the catalog, the skill and a call all say what it lacks: case %#", async (files, cause) => {
  await announceThisMachine({
    versions: { python: "3.9.2", javascript: null, shell: null },
    installers: { pip: false, npm: true },
  });
  const [skill, operator] = [await addLiveSkill(files), await addPerson("operator")];
  const { unavailable } = await execute(getSkill, operator, { skill });
  expect(unavailable).toContain(cause);
  expect((await execute(listSkills, operator, {})).items).toMatchObject([{ unavailable }]);
  await expect(execute(startRun, operator, { skill })).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining(cause),
  });
});

test("a skill is available once no requirement is missing, and an instructions-only skill has none", async () => {
  const operator = await addPerson("operator");
  await addLiveSkill({ "SKILL.md": skillMd("advice") });
  await addLiveSkill(withYaml("permissions: { allow: [http.get], hosts: [10.0.0.8], connections: [crm] }"));
  await addConnection("crm", "postgresql://app@10.0.0.9/crm");
  const lacks = async () =>
    (await execute(listSkills, operator, {})).items.map(({ unavailable }) => unavailable);
  allowPrivate("10.0.0.8:8443");
  expect(await lacks()).toEqual([null, expect.stringContaining("10.0.0.9 has a private address")]);
  allowPrivate("10.0.0.0/24");
  expect(await lacks()).toEqual([null, null]);
});

test("a skill may start the programs that it requires", async () => {
  await announceThisMachine();
  const code = 'import subprocess\nreturn subprocess.check_output(["basename", "a/b"], text=True)';
  const run = await runnerOf(
    pythonSkill({ environment_requirements: { programs: ["basename"], python: ">=3.9" } }, code),
  );
  expect((await run()).result?.data).toBe("b\n");
});

test("a skill's page names the document tools that its scripts start and no worker has", async () => {
  const operator = await addPerson("operator");
  const skill = await addLiveSkill({
    "SKILL.md": skillMd("documents"),
    "scripts/a.py":
      'from pdf2image import convert_from_path\nrun(["soffice", "--headless"])\nmode = "convert"',
    "scripts/b.sh": "# Unlike ffmpeg it is quick.\ncat a.md | pandoc -o a.docx",
  });
  await announceThisMachine({ programs: ["pandoc", "libreoffice"] });
  const { unavailable, missingTools, manifest } = await execute(getSkill, operator, { skill });
  expect([unavailable, manifest.needs.usedTools]).toEqual([null, ["pdftoppm", "soffice", "pandoc"]]);
  expect(missingTools).toMatch(/^The program pdftoppm .*"apt-get install poppler-utils poppler-data"/);
  expect(missingTools).not.toMatch(/soffice|pandoc/);
});
