// Inside the jail: the JavaScript end of the pipe to the broker. A call is a line of JSON, and so is its answer, after
// the call's id.

import fs from "node:fs";
import { promisify } from "node:util";

import { stringifyJson } from "@/lib/platform/json/json";

import type { Assignment } from "../jail/policy";
import { parseSkillValue, toJson } from "./values";

const BROKER = 3;

interface Pipe {
  calls: number;
  waiting: Map<string, (line: string) => void>;
  /** Set while a call waits for its answer. */
  reading?: Promise<void>;
}

/** Global, because the preload and the runner are bundled separately and share one pipe. */
const pipe: Pipe = ((globalThis as { skillyardPipe?: Pipe }).skillyardPipe ??= {
  calls: 0,
  waiting: new Map(),
});

/** Blocks until the pipe's first line has come. Nothing follows it before a call is made. */
export function receiveAssignment(): Assignment {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const buffer = Buffer.alloc(16384);
    const length = fs.readSync(BROKER, buffer);
    if (length === 0) process.exit(1);
    chunks.push(buffer.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(chunks).toString()) as Assignment;
}

export function send(message: object): void {
  fs.writeFileSync(BROKER, `${stringifyJson(message)}\n`);
}

export const capabilityError = (fields: object) =>
  Object.assign(new Error(), { name: "CapabilityError" }, fields);

export async function call(name: string, args: object, signal?: AbortSignal): Promise<unknown> {
  signal?.throwIfAborted();
  const id = String(pipe.calls++);
  send({ type: "call", id, name, args: toJson(args) });
  const abandon = () => send({ type: "abandon", id });
  signal?.addEventListener("abort", abandon);
  const line = await new Promise<string>((resolve) => {
    pipe.waiting.set(id, resolve);
    pipe.reading ??= readAnswers();
  });
  signal?.removeEventListener("abort", abandon);
  signal?.throwIfAborted();
  const reply = parseSkillValue(line) as { value?: unknown; error?: object };
  if (reply.error) throw capabilityError(reply.error);
  return reply.value;
}

/** Settles when all calls have finished, including those that the skill didn't await. */
export async function callsSettled(): Promise<void> {
  do {
    await pipe.reading;
    // One turn of the event loop, in which an answer leads to the next call, or a rejection is found unhandled.
    await new Promise(setImmediate);
  } while (pipe.reading);
}

async function readAnswers(): Promise<void> {
  let chunks: Buffer[] = [];
  while (pipe.waiting.size > 0) {
    const { buffer, bytesRead } = await promisify(fs.read)(BROKER, Buffer.alloc(65536), 0, 65536, null);
    if (bytesRead === 0) process.exit(1);
    let rest = buffer.subarray(0, bytesRead);
    for (let end = rest.indexOf(0x0a); end >= 0; end = rest.indexOf(0x0a)) {
      const line = Buffer.concat([...chunks, rest.subarray(0, end)]).toString();
      [chunks, rest] = [[], rest.subarray(end + 1)];
      const id = line.slice(0, line.indexOf(" "));
      pipe.waiting.get(id)?.(line.slice(id.length + 1));
      pipe.waiting.delete(id);
    }
    chunks.push(rest);
  }
  pipe.reading = undefined;
}
