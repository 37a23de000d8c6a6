// The memory that large files add to each part of a server, three at once, and how long they hold up another caller.

import { randomBytes } from "node:crypto";

import { type Build, withBuilds } from "./builds";
import { addedMemory, longestWait } from "./load";
import { printHeading, printRow, timed } from "./timing";

const MB = 1_000_000;

/** It has a secret, so its files are searched. */
const WRITER = {
  "skill.yaml": `name: writer
description: Writes a large file.
parameters: { size: { type: integer }, source: { type: string, format: file, required: false } }
permissions: { secrets: [KEY] }
`,
  "executor.py": `import os
def main(request):
    with open("out.bin", "ab") as file:
        for _ in range(request["size"]):
            file.write(os.urandom(${MB}))
    return "Done"
`,
};

interface Run {
  status: string;
  artifacts: { url: string }[];
}

async function run(build: Build, input: object, more = {}): Promise<Run> {
  const ended = await build.rest<Run>("POST /runs", {
    skill: "default/writer",
    input,
    waitSeconds: 200,
    ...more,
  });
  if (ended.status !== "succeeded") throw new Error(`${build.label}: ${JSON.stringify(ended)}`);
  return ended;
}

async function prepare(build: Build): Promise<void> {
  await build.inConsole("PUT /secrets/default/KEY", { value: "made-up-secret-value" });
  await build.inConsole("PUT /namespaces/default", { selfReview: true });
  await build.publish(WRITER);
  await build.inConsole("POST /skills/default/writer/versions/1.0.0/review", { decision: "approve" });
  await run(build, { size: 1 });
}

function listCases(build: Build): Record<string, (at: number) => Promise<unknown>> {
  const runs: Run[] = [];
  const inWorkspace = (at: number) => ({ taskId: `task-${at}`, workspace: true });
  const artifacts = {
    "Storing 90 MB artifacts": async (at: number) => (runs[at] = await run(build, { size: 90 })),
    "Downloading them": (at: number) => build.discard(runs[at]!.artifacts[0]!.url),
  };
  // Release 0.1.0 has no workspaces and no upload links.
  if (build.isBaseline) return artifacts;
  return {
    ...artifacts,
    "Saving 90 MB workspaces": (at) => run(build, { size: 90 }, inWorkspace(at)),
    "Downloading those as zips": (at) => build.discard(`/api/v1/tasks/task-${at}/workspace/archive`),
    "Running in them": (at) => run(build, { size: 0 }, inWorkspace(at)),
    async "Uploading 45 MB input files"() {
      const { links } = await build.rest<{ links: { url: string }[] }>("POST /uploads", {
        names: ["in.bin"],
      });
      const body = Buffer.alloc(45 * MB, randomBytes(MB));
      const file = await build.send(new URL(links[0]!.url).pathname, { method: "PUT", body });
      await run(build, { size: 0, source: JSON.parse(String(file)) });
    },
  };
}

export function compareFiles(only: RegExp): Promise<void> {
  return withBuilds(async (builds) => {
    for (const build of builds) await prepare(build);
    const cases = builds.map(listCases);
    for (const name of Object.keys(cases[0]!).filter((each) => only.test(each))) {
      const rows: Record<string, number>[] = [];
      for (const [at, build] of builds.entries()) {
        const call = cases[at]![name];
        if (!call) continue;
        const work = () => Promise.all([0, 1, 2].map(call));
        let [wait, time] = [0, 0];
        const memory = await addedMemory(build, async () => {
          wait = await longestWait(build, async () => (time = await timed(work)));
        });
        rows.push({ ...memory, wait, time });
        // So that the next case can't reuse the memory that this one left behind.
        await build.stop().then(() => build.start());
        await run(build, { size: 1 });
      }
      const column = (key: string) => rows.map((row) => row[key]!);
      printHeading(`${name}, three at once`);
      for (const part of ["worker", "web server", "Postgres"]) printRow(`Added: ${part}`, "MB", column(part));
      printRow("Another caller's longest wait", "ms", column("wait"));
      printRow("Time", "ms", column("time"));
    }
  });
}
