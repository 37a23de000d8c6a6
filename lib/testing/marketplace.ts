import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";

import { onTestFinished } from "vitest";

import { handleGit } from "@/lib/surfaces/git/handle-git";
import { handleRequest } from "@/lib/surfaces/rest/handle-request";

/** Serves the marketplace and the API on loopback for one test, which runs real git in a folder of its own. */
export async function serveMarketplace() {
  const server = http.createServer((request, response) => void answer(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-clones-"));
  onTestFinished(() => {
    server.close().closeAllConnections();
    fs.rmSync(home, { recursive: true });
  });
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1", GIT_TERMINAL_PROMPT: "0" };
  const gitIn = async (cwd: string, args: string[]) =>
    (await promisify(execFile)("git", args, { cwd, env: env as any })).stdout.trim();
  const urlFor = (token: string) => `http://anyone:${token}@${host}/marketplace.git`;
  return {
    url: `http://${host}/marketplace.git`,
    urlFor,
    clone: async (token: string, ...options: string[]) => {
      const folder = fs.mkdtempSync(path.join(home, "clone-"));
      const settings = [
        "-c",
        "transfer.fsckObjects=true",
        "-c",
        "core.quotePath=false",
        "-c",
        "pull.ff=only",
      ];
      await gitIn(home, ["clone", ...settings, ...options, urlFor(token), folder]);
      const git = (...args: string[]) => gitIn(folder, args);
      const read = (file: string) => fs.readFileSync(path.join(folder, file), "utf8");
      return { folder, git, read, list: (within: string) => fs.readdirSync(path.join(folder, within)) };
    },
  };
}

async function answer(incoming: http.IncomingMessage, outgoing: http.ServerResponse) {
  const { method, headers, url } = incoming;
  const body = method === "GET" ? null : Readable.toWeb(incoming);
  const response = await (url!.startsWith("/api/v1/") ? handleRequest : handleGit)(
    new Request(`http://localhost${url}`, { method, headers, body, duplex: "half" } as any),
  );
  outgoing.writeHead(response.status, Object.fromEntries(response.headers));
  await pipeline((response.body ?? []) as any, outgoing).catch(() => {});
}
