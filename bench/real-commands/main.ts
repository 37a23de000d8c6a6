// `npm run bench:commands -- FOLDER… [--only PATTERN] [--skip-held-out]`: how many commands from public skills'
// instructions work here unchanged. Each FOLDER is a checkout of a repository in sample.yaml.
//
// The control runs those repositories' scripts with no sandbox.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

import { groupBy } from "es-toolkit";

import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { type Server, withServer } from "../server";
import { findFault } from "./check";
import { type InputFiles, runByHand, runInSkillyard, selectInputs } from "./run-command";
import { type Command, findRepository, readSample } from "./sample";

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, "skip-held-out": { type: "boolean" } },
});

/** Whether each command works in Skillyard. One that fails by hand is left out. */
const results = new Map<Command, boolean>();

async function makeInputs(folder: string): Promise<InputFiles> {
  fs.mkdirSync(folder);
  execFileSync("python3", [path.join(import.meta.dirname, "make_inputs.py"), folder], { stdio: "inherit" });
  const files = await listFolder(folder);
  return new Map(files.map((file) => [file.path, fs.readFileSync(path.join(folder, file.path))]));
}

/** Returns the skill's id. Two repositories have a skill of the same name, so the later replaces the earlier. */
async function publish({ instance, token }: Server, folder: string): Promise<string> {
  const { stdout } = await instance.run(["publish", folder, "--replace", "--json"], {
    SKILLYARD_TOKEN: token,
  });
  const [result] = JSON.parse(stdout) as { skill?: string }[];
  if (!result?.skill) console.log(`${folder} was refused: ${stdout}`);
  return result?.skill ?? "refused";
}

async function measureSkill(
  server: Server,
  commands: Command[],
  { skillFolder, scratch, allInputs }: { skillFolder: string; scratch: string; allInputs: InputFiles },
): Promise<void> {
  const target = { url: server.instance.url, token: server.token, skill: await publish(server, skillFolder) };
  for (const command of commands) {
    const inputs = selectInputs(command, allInputs);
    const folder = path.join(scratch, String(command.number));
    const control = await runByHand(command, skillFolder, inputs, `${folder}-by-hand`);
    let fault = findFault(command, control);
    if (!fault) {
      fault = findFault(command, await runInSkillyard(command, target, inputs, folder), control);
      results.set(command, !fault);
    }
    const verdict = !results.has(command) ? "fails by hand" : fault ? "FAILS" : "works";
    console.log(`${command.number} ${verdict}: ${path.basename(command.skill)}: ${command.command}`);
    if (fault) console.log(`    ${fault.replaceAll("\n", "\n    ")}`);
  }
}

function printShare(label: string, includes: (command: Command) => boolean): void {
  const counted = [...results].filter(([command]) => includes(command));
  console.log(`${label}: ${counted.filter(([, works]) => works).length} of ${counted.length}`);
}

const isChosen = ({ number, skill, command, isHeldOut }: Command) =>
  new RegExp(options.only).test(`${number} ${skill} ${command}`) && !(isHeldOut && options["skip-held-out"]);
const byRepository = Object.entries(groupBy(readSample(), (command) => command.repository));

await withTempFolder(async ({ folder: scratch }) => {
  const allInputs = await makeInputs(path.join(scratch, "inputs"));
  await withServer(async (server) => {
    for (const [repository, all] of byRepository) {
      const folder = findRepository(all, folders);
      console.log(`\n${repository}: ${folder ?? "skipped, because no folder has its skills"}`);
      if (!folder) continue;
      for (const [skill, commands] of Object.entries(groupBy(all.filter(isChosen), (each) => each.skill)))
        await measureSkill(server, commands, {
          skillFolder: path.resolve(folder, skill),
          scratch,
          allInputs,
        });
    }
  });
});

console.log("\nOf the commands that work by hand, these work in Skillyard:");
for (const [repository] of byRepository) printShare(repository, (each) => each.repository === repository);
printShare("docx, xlsx, pptx and pdf", ({ skill }) => /^skills\/(docx|xlsx|pptx|pdf)$/.test(skill));
printShare("Tools and modules", ({ isTool }) => isTool);
printShare("Held out", ({ isHeldOut }) => isHeldOut);
printShare("All", () => true);
