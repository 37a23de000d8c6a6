import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

import type { ServerAccess } from "../credentials";
import { refuse } from "../wording";
import { startBrowserLogin } from "./browser-login";
import { findIssuer } from "./oauth-requests";
import { openBrowser } from "./open-browser";

/** A pipe that is silent for longer may never be written to, so the browser is offered too. A late token still counts. */
const PIPE_WAIT_MS = 3000;

/** Gets a piped token, or else logs in through the browser. A token is never an argument, which `ps` would show. */
export async function askForAccess(url: string): Promise<ServerAccess> {
  const done = new AbortController();
  try {
    return await ask(url, done.signal);
  } finally {
    done.abort();
    if (!process.stdin.isTTY) process.stdin.destroy();
  }
}

async function ask(url: string, signal: AbortSignal): Promise<ServerAccess> {
  const piped = process.stdin.isTTY ? null : readPipe();
  const early = piped && (await Promise.race([piped, setTimeout(PIPE_WAIT_MS, "", { signal })]));
  if (early) return withToken(url, early);

  const issuer = await findIssuer(url);
  if (!issuer) {
    console.error(`Create a token at ${url}/connect?client=cli`);
    return withToken(url, await (piped ?? prompt("Token:", signal)));
  }

  const login = await startBrowserLogin(url, issuer, signal);
  console.error(`Open this address in your browser to log in:\n\n  ${login.address}\n`);
  console.error(
    "If the browser is on another machine, it ends on a page that fails to load.\nPaste that page's address here. You can also paste an API token.\n",
  );
  openBrowser(login.address);
  const pasted = piped?.then((given) => given || login.redirected) ?? prompt("Address or token:", signal);
  const answer = (await Promise.race([login.redirected, pasted])).trim();
  return answer.startsWith("http://") ? { url, grant: await login.finish(answer) } : withToken(url, answer);
}

async function readPipe(): Promise<string> {
  return (await text(process.stdin).catch(() => "")) || (process.env.SKILLYARD_TOKEN ?? "");
}

async function prompt(message: string, signal: AbortSignal): Promise<string> {
  const { default: password } = await import("@inquirer/password");
  // Enter alone is ignored, since people press it while they wait for the browser.
  const question = { message, mask: true, validate: (value: string) => value.trim() !== "" };
  return password(question, { output: process.stderr, signal }).catch(() => {
    throw refuse("invalid_input", "The login was cancelled.");
  });
}

function withToken(url: string, given: string): ServerAccess {
  const token = given.trim();
  if (/^[!-~]+$/.test(token)) return { url, token };
  throw refuse("invalid_input", `That is not a valid token. Create one at ${url}/connect?client=cli.`);
}
