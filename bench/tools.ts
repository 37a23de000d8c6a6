// What the tools take of an agent's context as the catalog grows.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { withServer } from "./server";

const SIZES = [10, 10_000];
const UPLOAD = 2000;
const REQUEST = "summarize the invoices for the sales team";

const VERBS = "Summarizes Checks Sorts Translates Charts Merges Audits Exports Tags Counts".split(" ");
const THINGS = "invoices tickets contracts logs orders reviews notes leads claims shifts".split(" ");
const TEAMS = "sales legal support finance design research security marketing logistics hiring".split(" ");

/** Made up, and alike enough that the request fills its shortlist at either size. */
function filesOf(at: number): [string, string][] {
  const [verb, things, team] = [
    VERBS[at % 10],
    THINGS[Math.floor(at / 10) % 10],
    TEAMS[Math.floor(at / 100) % 10],
  ];
  const manifest = {
    name: `${verb} ${things} ${at}`,
    description: `${verb} the ${things} of the ${team} team in region ${Math.floor(at / 1000)}.`,
    parameters: { text: { type: "string", description: `The ${things}, one a line`, required: true } },
  };
  return [
    [`skill-${at}/skill.json`, JSON.stringify(manifest)],
    [`skill-${at}/executor.py`, `def main(request):\n    return ${at}\n`],
  ];
}

const sizeOf = (value: unknown) => `${Buffer.byteLength(JSON.stringify(value))} bytes`;
const describe = (tools: unknown[]) => `${tools.length} in ${sizeOf(tools)}`;

await withServer(async ({ instance, token, publish }) => {
  const headers = { authorization: `Bearer ${token}` };
  async function functionsFor(body: object) {
    const init = { method: "POST", headers, body: JSON.stringify(body) };
    return ((await (await fetch(`${instance.url}/api/v1/tools`, init)).json()) as { tools: unknown[] }).tools;
  }

  let published = 0;
  for (const size of SIZES) {
    while (published < size) {
      const batch = Array.from({ length: Math.min(UPLOAD, size - published) }, () => filesOf(published++));
      await publish(Object.fromEntries(batch.flat()));
    }
    const client = new Client({ name: "bench", version: "1.0.0" });
    await client.connect(
      new StreamableHTTPClientTransport(new URL("/api/mcp", instance.url), { requestInit: { headers } }),
    );
    const found = await client.callTool({ name: "search_skills", arguments: { request: REQUEST } });
    if (found.isError) throw new Error(JSON.stringify(found.content));
    console.log(`With ${size} skills beside the examples:`);
    console.log(`  MCP tools: ${describe((await client.listTools()).tools)}`);
    console.log(`  A search's answer: ${sizeOf(found.structuredContent)}`);
    console.log(`  Functions, as a dispatcher: ${describe(await functionsFor({}))}`);
    console.log(`  Functions, as a shortlist: ${describe(await functionsFor({ request: REQUEST }))}`);
    await client.close();
  }
});
