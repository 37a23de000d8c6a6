// Runs one command of the sample, by hand or in Skillyard.

import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { isFinal } from "@/lib/features/runs/lifecycle/status";
import type { RunView } from "@/lib/features/runs/shared/run-view";

import type { Outcome } from "./check";
import type { Command } from "./sample";

export type InputFiles = Map<string, Buffer>;

/** The made-up files that the arguments name, by themselves or by a folder. */
export function selectInputs({ args }: Command, all: InputFiles): InputFiles {
  const named = args.map((arg) => path.join(".", arg, "/"));
  return new Map([...all].filter(([name]) => named.some((start) => `${name}/`.startsWith(start))));
}

function writeFile(folder: string, name: string, bytes: Uint8Array): void {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), bytes);
}

/** With no sandbox, in a copy of the skill's folder. Arguments under /tmp are moved into that copy. */
export function runByHand(
  { command, script, file = script, isTool }: Command,
  skillFolder: string,
  inputs: InputFiles,
  folder: string,
): Promise<Outcome> {
  fs.cpSync(skillFolder, folder, { recursive: true });
  fs.mkdirSync(path.join(folder, "tmp"), { recursive: true });
  for (const [name, bytes] of inputs) writeFile(folder, name, bytes);
  // Some repositories store a script without the mode that their instructions assume.
  if (!isTool && command.startsWith(script)) fs.chmodSync(path.join(folder, file), 0o755);
  const typed = command.replace(script, file).replaceAll(" /tmp/", ` ${folder}/tmp/`);
  const env = { ...process.env, HOME: fs.mkdtempSync(`${folder}-home`) };
  return new Promise((resolve) =>
    execFile("bash", ["-c", typed], { cwd: folder, env, timeout: 300_000 }, (error, stdout, stderr) =>
      resolve({ error: error && `Exit code ${error.code}.`, output: stdout + stderr, folder }),
    ).stdin!.end(),
  );
}

/** Through the REST API, with the script and the arguments just as the command has them. */
export async function runInSkillyard(
  { script, args }: Command,
  { url, token, skill }: { url: string; token: string; skill: string },
  inputs: InputFiles,
  folder: string,
): Promise<Outcome> {
  const headers = { authorization: `Bearer ${token}` };
  const files = Array.from(inputs, ([name, bytes]) => ({ name, base64: bytes.toString("base64") }));
  const body = JSON.stringify({ skill, input: { script, args, files } });
  const response = await fetch(`${url}/api/v1/runs`, { method: "POST", headers, body });
  if (!response.ok)
    return { error: `Refused with ${response.status}.`, output: await response.text(), folder };

  let run = (await response.json()) as RunView;
  while (!isFinal(run.status) && run.status !== "waiting_approval")
    run = (await (await fetch(`${url}/api/v1/runs/${run.id}?waitSeconds=60`, { headers })).json()) as RunView;
  for (const artifact of run.artifacts) {
    const download = await fetch(url + artifact.url, { headers });
    writeFile(folder, artifact.name, new Uint8Array(await download.arrayBuffer()));
  }
  const { status, content, data } = run.result ?? {};
  // A script's own `status` field is lifted out of its data.
  const printed = data ? JSON.stringify({ status, data }) : "";
  return {
    error: run.status === "succeeded" ? null : `${run.status}: ${run.error?.message}`,
    output: [content, printed, run.log].join("\n"),
    folder,
  };
}
