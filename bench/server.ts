// A real server on a data folder of its own, and a trivial skill to run on it.

import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";

import type { RunView } from "@/lib/features/runs/shared/run-view";
import { withTempFolder } from "@/lib/platform/temp-folder";
import { type Instance, newInstance } from "@/lib/testing/command-line";
import { type Files, writeFiles } from "@/lib/testing/files";

import type { Served } from "./parts";

export const INPUT = { text: "three short words" };
export const FUNCTION = 'def main(request):\n    return {"words": len(request["text"].split())}\n';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export interface Server extends Served {
  instance: Instance;
  token: string;
  /** Answers the folder that it was published from. */
  publish: (files: Files) => Promise<string>;
  /** Waits for its end. */
  run: (skill: string) => Promise<RunView>;
}

export async function withServer(
  measure: (server: Server) => Promise<void>,
  settings: Record<string, string> = {},
): Promise<void> {
  const instance = await newInstance({ SKILLYARD_RATE_LIMIT: "1000000", ...settings });
  try {
    await instance.addUser("bench@example.com", "publisher");
    const token = await instance.tokenFor("bench@example.com");
    const { pid } = await instance.start(["serve"]);
    await withTempFolder((scratch) =>
      measure({
        instance,
        pid,
        home: instance.home,
        token,
        run: (skill) => startRun(instance.url, token, skill),
        async publish(files) {
          const folder = fs.mkdtempSync(path.join(scratch.folder, "skill-"));
          writeFiles(folder, files);
          const { code, stdout, stderr } = await instance.run(["publish", folder], {
            SKILLYARD_TOKEN: token,
          });
          if (code !== 0) throw new Error(stdout + stderr);
          return folder;
        },
      }),
    );
  } finally {
    await instance.remove();
  }
}

/** Not by `fetch`, whose own work would weigh on the same two cores. */
async function startRun(url: string, token: string, skill: string): Promise<RunView> {
  const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
    http
      .request(
        `${url}/api/v1/runs`,
        { method: "POST", headers: { authorization: `Bearer ${token}` } },
        resolve,
      )
      .on("error", reject)
      .end(JSON.stringify({ skill, input: INPUT, waitSeconds: 120 })),
  );
  const run = (await json(response)) as RunView;
  if (run.status !== "succeeded") throw new Error(`A run gave ${JSON.stringify(run).slice(0, 1000)}`);
  return run;
}
