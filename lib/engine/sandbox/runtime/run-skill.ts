// Inside the jail: waits for its run, and then calls the skill's function with the input, or runs its script.

import fs from "node:fs";
import Module from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { capabilities } from "./capabilities";
import { callsSettled, receiveAssignment, send } from "./channel";
import { replayIfAsked } from "./replay";
import { parseSkillValue, toJson } from "./values";

type Exports = Record<string, unknown> & { default?: Record<string, unknown> };

const assignment = receiveAssignment();
const file = path.join(assignment.folder, assignment.file);
Object.assign(process.env, assignment.environment);
replayIfAsked();

if (assignment.function) {
  process.argv.push(file, assignment.function);
  await callFunction(assignment.function);
} else {
  process.argv.splice(1, 1, file, ...assignment.args);
  // As for `node FILE`, which doesn't start the script from within a promise.
  setImmediate(() => Module.runMain(file));
}

async function callFunction(name: string): Promise<void> {
  const input = parseSkillValue(fs.readFileSync(0, "utf8"));
  const exports = (await import(pathToFileURL(file).href)) as Exports;
  const entry = exports[name] ?? exports.default?.[name];
  if (typeof entry !== "function")
    throw new Error(`${path.basename(file)} exports no function named ${name}`);

  const value: unknown = await entry(input, capabilities);
  await callsSettled();
  send(toReport(value));
  // The process now exits normally, once its streams and timers are done. Only a later failure changes this code.
  process.exitCode = 0;
}

function toReport(result: unknown): object {
  try {
    return { type: "result", value: toJson(result, ["result"]) ?? null };
  } catch (error) {
    return { type: "error", code: "invalid_output", message: (error as Error).message };
  }
}
