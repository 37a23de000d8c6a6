// Inside the jail: `node run-function.mjs FILE FUNCTION` calls a skill's function with the input.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { capabilities } from "./capabilities";
import { callsSettled, send } from "./channel";

type Exports = Record<string, unknown> & { default?: Record<string, unknown> };

const [file = "", name = ""] = process.argv.slice(2);
const input: unknown = JSON.parse(fs.readFileSync(0, "utf8"));
const exports = (await import(pathToFileURL(file).href)) as Exports;
const entry = exports[name] ?? exports.default?.[name];
if (typeof entry !== "function") throw new Error(`${path.basename(file)} exports no function named ${name}`);

const value: unknown = await entry(input, capabilities);
await callsSettled();
// A refusal that nobody caught is reported between turns of the event loop.
await new Promise(setImmediate);
try {
  JSON.stringify(value, refuseLossyValues);
  send({ type: "result", value: value ?? null });
} catch (error) {
  send({
    type: "error",
    code: "invalid_output",
    message: `The result is not JSON: ${(error as Error).message}`,
  });
}
process.exit(0);

/** JSON.stringify would quietly turn these into null and {}. */
function refuseLossyValues(_key: string, item: unknown): unknown {
  if (typeof item === "number" && !Number.isFinite(item)) throw new Error(`it holds ${item}`);
  if (item instanceof Map || item instanceof Set) throw new Error(`it holds a ${item.constructor.name}`);
  return item;
}
