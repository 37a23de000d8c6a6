import { text } from "node:stream/consumers";

import type { z } from "zod";

import type { getSelf } from "@/lib/features/identity/get-self";
import { toOrigin } from "@/lib/platform/network/origin";

import { connect } from "../api";
import { CREDENTIALS_FILE, findServer, readCredentials, saveCredentials } from "../credentials";
import { print } from "../output";
import { refuse } from "../wording";

export async function login(address: string | undefined): Promise<void> {
  const url = address ? toOrigin(address, "The address") : findServer().url;
  const token = (await askForToken(url)).trim();
  if (!/^[!-~]+$/.test(token))
    throw refuse("invalid_input", `That is not a valid token. Create one at ${url}/connect?client=cli.`);
  const self = await connect({ url, token })<z.output<(typeof getSelf)["output"]>>("GET /me");
  saveCredentials({ url, tokens: { ...readCredentials().tokens, [url]: token } });
  print({ url, ...self }, `Logged in to ${url} as ${self.email}. The token is saved in ${CREDENTIALS_FILE}.`);
  if (![undefined, "", token].includes(process.env.SKILLYARD_TOKEN?.trim()))
    console.error("Warning: SKILLYARD_TOKEN is set, and commands use that in place of this login.");
}

/** The token is never an argument, since that would show in the shell history and the process list. */
async function askForToken(url: string): Promise<string> {
  if (!process.stdin.isTTY) return (await text(process.stdin)) || (process.env.SKILLYARD_TOKEN ?? "");
  console.error(`Create a token at ${url}/connect?client=cli`);
  const { default: password } = await import("@inquirer/password");
  return password({ message: "Token:", mask: true }, { output: process.stderr }).catch(() => "");
}

export function logout(): void {
  const { url } = findServer();
  const saved = readCredentials();
  const { [url]: forgotten, ...tokens } = saved.tokens;
  if (forgotten) saveCredentials({ url: saved.url === url ? undefined : saved.url, tokens });
  print(
    { url, forgotten: Boolean(forgotten) },
    forgotten
      ? `Removed the saved token for ${url}. The token stays valid until you revoke it in the console.`
      : `No token is saved for ${url}.`,
  );
}
