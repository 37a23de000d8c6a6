// How long one large request, within the limits, holds up another caller.

import { randomBytes } from "node:crypto";

import { tarGz } from "@/lib/testing/archives";
import { signIn } from "@/lib/testing/sign-in";

import { type Build, EMAIL, withBuilds } from "./builds";
import { longestWait } from "./load";
import { printHeading, printRow, timed } from "./timing";

const MB = 1_000_000;

const COUNTER = {
  "skill.yaml": `name: counter
description: Counts its input's fields.
input_schema: { type: object, properties: { rows: { type: array, items: { type: object } } } }
`,
  "executor.py": "def main(request):\n    return len(request)\n",
};
const READER = {
  ...COUNTER,
  "skill.yaml":
    "name: reader\ndescription: Takes a file.\nparameters: { source: { type: string, format: file } }\n",
};

/** As many items as fit in `bytes`. */
function fill(bytes: number, item: (at: number) => string, separator: string): string {
  const items: string[] = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(items.at(-1)! + separator))
    items.push(item(items.length));
  return items.join(separator);
}

const rows = (row: (at: number) => string) => `{"rows":[${fill(9 * MB, row, ",")}]}`;

const INPUTS: Record<string, () => string> = {
  "small rows": () => rows((at) => `{"id":${at},"name":"Row ${at}","tags":["a","b"]}`),
  "keys of digits": () => rows((at) => `{"${at + 1}":1.5,"${at}":2.5}`),
  "deep nesting": () => rows(() => `${'{"a":'.repeat(60)}1${"}".repeat(60)}`),
  "one string": () => `{"text":"${fill(9 * MB, (at) => `Line ${at} of a long report.`, "\\n")}"}`,
  Chinese: () => `{"text":"${fill(9 * MB, (at) => `这是报告的第${at}行。`, "\\n")}"}`,
};

const INSTRUCTIONS: Record<string, (at: number) => string> = {
  prose: (at) =>
    `## Step ${at}\n\nRead the report, compare its **totals** with \`ledger-${at}\`, and say what differs.\n`,
  Chinese: (at) => `## 第${at}步\n\n阅读报告，核对**总额**与账本，并说明差异。\n`,
  links: (at) => `- [Page ${at}](https://example.com/${at}) and [notes](notes/${at}.md)`,
  tables: (at) => (at % 200 ? `| ${at} | Item | 3.50 |` : "\n| No | Name | Price |\n| - | - | - |"),
};

type Case = [name: string, send: (build: Build) => Promise<unknown>];

function post(build: Build, address: string, body: Buffer, more = {}): Promise<Buffer> {
  const headers = { authorization: `Bearer ${build.token}`, ...more };
  return build.send(address, { method: "POST", headers, body });
}

async function* listCases(cookies: Map<Build, string>): AsyncGenerator<Case> {
  const open = (build: Build, address: string) =>
    build.send(address, { headers: { cookie: cookies.get(build)! } });
  const runIds = new Map<Build, string>();
  function run(skill: string, input: string): Case[1] {
    const body = Buffer.from(`{"skill":"default/${skill}","waitSeconds":120,"input":${input}}`);
    return async (build) => {
      // Only the start is read, since parsing it all would hold up this process's other caller.
      const start = (await post(build, "/api/v1/runs", body)).toString("utf8", 0, 500);
      if (!start.includes('"succeeded"')) throw new Error(`${build.label}: ${start}`);
      runIds.set(build, /run_\w+/.exec(start)![0]);
    };
  }
  for (const [shape, input] of Object.entries(INPUTS)) {
    yield [`9 MB input: ${shape}`, run("counter", input())];
    if (shape !== "small rows") continue;
    yield ["9 MB input: its run's page", (build) => open(build, `/runs/${runIds.get(build)}`)];
    const call = Buffer.from(
      `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_skill","arguments":{"skill":"default/counter","input":${input()}}}}`,
    );
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    yield [
      "9 MB input: over MCP",
      async (build) => {
        const answer = String(await post(build, "/api/mcp", call, headers));
        if (!answer.includes("succeeded")) throw new Error(`${build.label}: ${answer}`);
      },
    ];
  }
  const file = { name: "a.bin", base64: randomBytes(45 * MB).toString("base64") };
  yield ["45 MB input file, in base64", run("reader", JSON.stringify({ source: file }))];

  for (const [shape, line] of Object.entries(INSTRUCTIONS)) {
    const name = `long-${shape.toLowerCase()}`;
    const text = `---\nname: ${name}\ndescription: A long guide, as ${shape}.\n---\n${fill(MB, line, "\n")}`;
    const archive = Buffer.from(await tarGz({ [`${name}/SKILL.md`]: text }));
    yield [
      `1 MB SKILL.md: publishing ${shape}`,
      async (build) => {
        const answer = String(await post(build, "/api/v1/skills?filename=a.tar.gz", archive));
        if (!answer.includes('"live"')) throw new Error(`${build.label}: ${answer}`);
      },
    ];
    yield [`1 MB SKILL.md: the page of ${shape}`, (build) => open(build, `/skills/default/${name}`)];
  }
}

export function compareStalls(only: RegExp): Promise<void> {
  return withBuilds(async (builds) => {
    const cookies = new Map<Build, string>();
    for (const build of builds) {
      for (const skill of [COUNTER, READER]) await build.publish(skill);
      const { id } = await build.rest<{ id: string }>("POST /runs", {
        skill: "default/counter",
        input: { rows: [{ id: 1 }] },
        waitSeconds: 60,
      });
      const cookie = await signIn(build.instance.url, EMAIL);
      cookies.set(build, cookie);
      // The first use of each loads its code.
      for (const page of [`/runs/${id}`, "/skills/default/counter"])
        if (only.test("page")) await build.send(page, { headers: { cookie } });
      await post(build, "/api/mcp", Buffer.from("{}")).catch(() => {});
    }
    printHeading("Another caller's longest wait");
    for await (const [name, send] of listCases(cookies)) {
      if (!only.test(name)) continue;
      const [waits, times] = [new Array<number>(), new Array<number>()];
      for (const build of builds)
        waits.push(await longestWait(build, async () => times.push(await timed(() => send(build)))));
      printRow(name, "ms", waits);
      printRow("  the request itself", "ms", times);
    }
  });
}
