import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { buffer } from "node:stream/consumers";

import { type Files, writeFiles } from "./files";

const ISOLATED = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" };

/** Makes an empty folder a real repository. */
export function newRepository(folder: string) {
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: folder, env: ISOLATED as any, encoding: "utf8", stdio: "pipe" }).trim();
  git("init", "--quiet", "--initial-branch=main");
  git("config", "uploadpack.allowFilter", "true");
  return {
    folder,
    git,
    /** Null deletes a file or a folder. Answers the commit's id. */
    commit(
      changes: Record<string, Files[string] | null>,
      author = "author@example.com",
      message = "A change",
    ) {
      for (const [file, content] of Object.entries(changes)) {
        if (content === null) fs.rmSync(path.join(folder, file), { recursive: true });
        else writeFiles(folder, { [file]: content });
      }
      git("add", "--all");
      git("-c", "user.name=Test", "-c", `user.email=${author}`, "commit", "--quiet", `--message=${message}`);
      return git("rev-parse", "HEAD");
    },
  };
}

/** Serves a repository on loopback through git's own backend. With a token, it is private. `/moved` redirects to it, as does its address without `.git`, and `/static` is its plain files. */
export async function serveRepository(folder: string, token?: string) {
  const requests: string[] = [];
  const server = http.createServer((request, response) => void answer(request, response));
  async function answer(request: http.IncomingMessage, response: http.ServerResponse) {
    const { pathname, search } = new URL(request.url!, "http://unused");
    requests.push(pathname);
    const location = request.url!.replace(/^\/(moved(\.git)?|skills)\//, "/skills.git/");
    if (location !== request.url) return response.writeHead(301, { location }).end();
    if (token && request.headers.authorization !== `Basic ${btoa(`x-access-token:${token}`)}`) {
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    }
    if (pathname.startsWith("/static/")) {
      const file = path.join(folder, pathname.replace("/static", ".git"));
      return fs.existsSync(file) ? response.end(fs.readFileSync(file)) : response.writeHead(404).end();
    }
    const env = {
      ...ISOLATED,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      // git accepts a push only from a known user.
      REMOTE_USER: token && "tester",
      GIT_PROTOCOL: request.headers["git-protocol"],
      PATH_INFO: pathname.replace("/skills.git", "/.git"),
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env: env as any });
    request.pipe(backend.stdin.on("error", () => {}));
    const output = await buffer(backend.stdout);
    const end = output.indexOf("\r\n\r\n");
    const headers = Object.fromEntries(
      output
        .toString("latin1", 0, end)
        .split("\r\n")
        .map((line) => line.split(": ")),
    );
    return response
      .writeHead(Number.parseInt(headers.Status ?? "200"), headers)
      .end(output.subarray(end + 4));
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    url: `http://${host}/skills.git`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
