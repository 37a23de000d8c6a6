import path from "node:path";

import { expect, onTestFinished } from "vitest";

import type { Person } from "@/lib/platform/kernel/actor";

import { newInstance } from "./command-line";
import { tokenFor } from "./people";
import { restResponse } from "./rest";
import { startWeb } from "./servers";

/** Logs a person in to the REST API with the built command line, in a home folder of their own. */
export async function logIn(person: Person) {
  const requests: string[] = [];
  /** While `page` is set, the server answers with it, as a proxy in the way would. */
  const proxy: { page?: { status: number; type: string; body: string } } = {};
  const { url } = await startWeb({
    secure: false,
    async answer({ method, path, headers, body }, response) {
      const route = `${method} ${path.replace("/api/v1", "")}`;
      requests.push(route);
      const { page } = proxy;
      if (page) return void response.writeHead(page.status, { "content-type": page.type }).end(page.body);
      const answer = await restResponse({ authorization: headers.authorization! }, route, body || undefined);
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.bytes());
    },
  });
  const instance = await newInstance();
  onTestFinished(() => instance.remove());
  const home = {
    HOME: instance.home,
    XDG_DATA_HOME: path.join(instance.home, "data"),
    CLAUDE_CONFIG_DIR: "",
  };
  const token = await tokenFor(person);
  expect((await instance.run(["login", url], { input: `${token}\r\n` })).stdout).toContain("Logged in");
  const run = (PWD: string, ...args: string[]) => instance.run(args, { PWD, ...home });
  return { run, requests, proxy, home: instance.home };
}
