// Inside the jail: `node run-function.mjs FILE FUNCTION` calls a skill's function with the input.

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { capabilities } from "./capabilities";
import { callsSettled, send } from "./channel";
import { parseSkillValue, toJson } from "./values";

type Exports = Record<string, unknown> & { default?: Record<string, unknown> };

const [file = "", name = ""] = process.argv.slice(2);
const input = parseSkillValue(fs.readFileSync(0, "utf8"));
const exports = (await import(pathToFileURL(file).href)) as Exports;
const entry = exports[name] ?? exports.default?.[name];
if (typeof entry !== "function") throw new Error(`${path.basename(file)} exports no function named ${name}`);

const value: unknown = await entry(input, capabilities);
await callsSettled();
send(toReport(value));
// The process now exits normally, once its streams and timers are done. Only a later failure changes this code.
process.exitCode = 0;

function toReport(result: unknown): object {
  try {
    return { type: "result", value: toJson(result, ["result"]) ?? null };
  } catch (error) {
    return { type: "error", code: "invalid_output", message: (error as Error).message };
  }
}
