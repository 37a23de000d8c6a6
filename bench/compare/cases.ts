// What users wait for, through each interface.

import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { range } from "es-toolkit";

import { skillMd } from "@/lib/testing/files";
import { signIn } from "@/lib/testing/sign-in";

import { queryOf, requestOf, type Sample } from "../real-sized";
import { INPUT } from "../server";
import { type Build, EMAIL } from "./builds";
import { addVersions, RUNNABLE } from "./fill";

export interface Case {
  name: string;
  rounds: number;
  /** For a page, answers its HTML. */
  call: (round: number) => Promise<unknown>;
}

export interface Data {
  samples: Sample[];
  skills: number;
  runId: string;
}

type Calls = Record<string, Case["call"]>;

const ROUNDS = { REST: 150, MCP: 90, Console: 60, "Command line": 12, Git: 9 };

/** Those that 0.1.0 lacks are left out for it. */
export async function listCases(build: Build, data: Data): Promise<Case[]> {
  // The scan holds a few for review.
  const { rows: live } = await build.withPostgres((postgres) =>
    postgres.query<{ id: string }>(
      "SELECT id FROM skills WHERE is_live AND id LIKE 'default/skill-%' ORDER BY id",
    ),
  );
  const skillOf = (round: number) => live[(round * 7919) % live.length]!.id;
  const draft = build.isBaseline ? null : await addNewerData(build, range(50).map(skillOf));
  const context = { ...data, build, skillOf, draft };
  const byInterface: Record<keyof typeof ROUNDS, Calls> = {
    REST: restCalls(context),
    MCP: await mcpCalls(context),
    Console: await pageCalls(context),
    "Command line": commandCalls(context),
    Git: draft ? gitCalls(build) : {},
  };
  return Object.entries(ROUNDS).flatMap(([via, rounds]) =>
    Object.entries(byInterface[via as keyof typeof ROUNDS]).map(([name, call]) => ({
      name: `${via}: ${name}`,
      rounds,
      call,
    })),
  );
}

interface Context extends Data {
  build: Build;
  /** Each round reads another skill. */
  skillOf: (round: number) => string;
  /** Null in a build that has no drafts, nor any other newer feature. */
  draft: string | null;
}

/** Answers a draft's id. */
async function addNewerData(build: Build, ids: string[]): Promise<string> {
  await build.rest("PUT /collections/default/team", { skills: ids });
  return (await build.rest<{ id: string }>("POST /skills/default/skill-1/drafts", {})).id;
}

function restCalls({ build, samples, skillOf, runId, draft }: Context): Calls {
  const get = (address: string) => () => build.rest(`GET ${address}`);
  const typed = (round: number) => encodeURIComponent(queryOf(samples, round));
  return {
    "read a skill": (round) => build.rest(`GET /skills/${skillOf(round)}`),
    search: (round) => build.rest(`GET /skills?q=${typed(round)}`),
    "list skills": get("/skills"),
    "load a skill": (round) => build.rest(`POST /skills/${skillOf(round)}/load`, {}),
    "download a skill": (round) =>
      build.send(`/api/v1/skills/${skillOf(round)}/archive`, {
        headers: { authorization: `Bearer ${build.token}` },
      }),
    route: (round) => build.rest("POST /route", { request: requestOf(samples, round) }),
    "functions for a request": (round) =>
      build.rest("POST /tools", { request: requestOf(samples, 1000 + round) }),
    run: () => build.rest("POST /runs", { skill: RUNNABLE, input: INPUT, waitSeconds: 60 }),
    "read a run": get(`/runs/${runId}`),
    "list runs": get("/runs"),
    "list approvals": get("/approvals"),
    "usage by day": get("/stats/days"),
    "audit log": get("/audit"),
    conflicts: get("/conflicts"),
    ...(draft && {
      "give feedback": (round) => build.rest(`POST /skills/${skillOf(round)}/feedback`, { helpful: true }),
      "save a draft": (round) =>
        build.rest(`PUT /drafts/${draft}/file`, {
          path: "notes.md",
          text: samples[round % samples.length]!.instructions,
        }),
      "check a draft": get(`/drafts/${draft}/check`),
      "read a collection": get("/collections/default/team"),
      costs: get("/stats/costs"),
    }),
  };
}

async function mcpCalls({ build, samples, skillOf }: Context): Promise<Calls> {
  const client = new Client({ name: "bench", version: "1.0.0" });
  const requestInit = { headers: { authorization: `Bearer ${build.token}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/api/mcp", build.instance.url), { requestInit }),
  );
  async function call(name: string, args: Record<string, unknown>): Promise<void> {
    const { isError, content } = await client.callTool({ name, arguments: args });
    if (isError) throw new Error(`${name} gave ${JSON.stringify(content)}`);
  }
  return {
    search_skills: (round) => call("search_skills", { request: requestOf(samples, 2000 + round) }),
    load_skill: (round) => call("load_skill", { skill: skillOf(round) }),
    run_skill: () => call("run_skill", { skill: RUNNABLE, input: INPUT }),
  };
}

async function pageCalls({ build, samples, skillOf, runId, draft }: Context): Promise<Calls> {
  const headers = { cookie: await signIn(build.instance.url, EMAIL), "accept-encoding": "gzip" };
  const versioned = await addVersions(build, 500);
  const open = async (address: string) => {
    const html = String(gunzipSync(await build.send(address, { headers })));
    // A page that fails after it has begun to stream still has the status 200. A part that only a browser draws has no digest.
    if (/data-dgst="[^"]/.test(html)) throw new Error(`${build.label}: ${address} failed`);
    return html;
  };
  const page = (address: string) => () => open(address);
  return {
    // First, so that it also warms up what every page shares.
    "an empty page, for scale": page("/settings/secrets"),
    Overview: page("/"),
    Conflicts: page("/conflicts"),
    Catalog: page("/skills"),
    "a search": (round) => open(`/skills?q=${encodeURIComponent(queryOf(samples, round))}`),
    "a skill": (round) => open(`/skills/${skillOf(round)}`),
    "a skill viewed before": (round) => open(`/skills/${skillOf(round % 10)}`),
    "a skill's files": (round) => open(`/skills/${skillOf(round % 10)}?tab=files`),
    "500 versions": page(
      `/skills/${versioned}?tab=${build.isBaseline ? "versions" : "activity&section=versions"}`,
    ),
    "a run's form": page(`/skills/${RUNNABLE}/run`),
    Usage: page("/usage"),
    "Audit log": page("/audit"),
    Runs: page("/runs"),
    "a run": page(`/runs/${runId}`),
    Approvals: page("/approvals"),
    Routing: page("/routing"),
    Connect: page("/connect"),
    "API reference": page("/connect/api"),
    People: page("/settings/people"),
    ...(draft && {
      "a draft": page(`/drafts/${draft}`),
      "a collection": page("/collections/default/team"),
      Costs: page("/usage/costs"),
    }),
  };
}

function commandCalls({ build, samples, skillOf }: Context): Calls {
  const newFolder = () => fs.mkdtempSync(path.join(build.home, "project-"));
  const ids = range(50).map(skillOf);
  return {
    "bare Node, for scale": () =>
      promisify(execFile)(process.execPath, ["-e", ""], { env: build.instance.env }),
    search: (round) => build.cli(["search", queryOf(samples, round)]),
    info: (round) => build.cli(["info", skillOf(round)]),
    route: (round) => build.cli(["route", requestOf(samples, 3000 + round)]),
    run: () => build.cli(["run", RUNNABLE, "--input", JSON.stringify(INPUT)]),
    "install 50 skills": () => build.cli(["install", ...ids], newFolder()),
    "publish a skill": (round) => build.publish({ "SKILL.md": skillMd(`added-${round}`) }),
  };
}

function gitCalls({ instance, token, home }: Build): Calls {
  const env = { ...instance.env, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) => promisify(execFile)("git", args, { cwd: home, env });
  const url = `${instance.url.replace("//", `//bench:${token}@`)}/marketplace.git`;
  return {
    "clone the marketplace": (round) => git("clone", "--depth=1", url, `clone-${round}`),
    "ask for changes": () => git("ls-remote", url),
  };
}
