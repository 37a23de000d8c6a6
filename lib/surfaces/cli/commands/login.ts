import type { z } from "zod";

import type { getSelf } from "@/lib/features/identity/get-self";
import { messageOf, SetupError } from "@/lib/platform/errors/errors";
import { toOrigin } from "@/lib/platform/network/origin";

import { connect } from "../api";
import { CREDENTIALS_FILE, findServer, readCredentials, updateCredentials } from "../credentials";
import { askForAccess } from "../login/ask-for-access";
import { GrantEnded, revokeGrant } from "../login/oauth-requests";
import { print } from "../output";

export async function login(address: string | undefined): Promise<void> {
  const url = address ? toOrigin(address, "The address") : findServer().url;
  const access = await askForAccess(url);
  const self = await connect(access)<z.output<(typeof getSelf)["output"]>>("GET /me");
  await updateCredentials((saved) => {
    saved.url = url;
    delete saved.tokens[url];
    delete saved.grants[url];
    if (access.token) saved.tokens[url] = access.token;
    if (access.grant) saved.grants[url] = access.grant;
  });
  print({ url, ...self }, `Logged in to ${url} as ${self.email}. The token is saved in ${CREDENTIALS_FILE}.`);
  if (access.grant && self.token?.scope !== "full")
    console.error("This login can't publish. To publish, log in again and allow all of your permissions.");
  if (![undefined, "", access.token].includes(process.env.SKILLYARD_TOKEN?.trim()))
    console.error("Warning: SKILLYARD_TOKEN is set, and commands use that in place of this login.");
}

export async function logout(): Promise<void> {
  const { url } = findServer();
  const { tokens, grants } = readCredentials();
  const [token, grant] = [tokens[url], grants[url]];
  if (!token && !grant) return print({ url, forgotten: false }, `No token is saved for ${url}.`);

  await updateCredentials((saved) => {
    if (saved.url === url) delete saved.url;
    delete saved.tokens[url];
    delete saved.grants[url];
  });
  if (grant)
    await revokeGrant(url, grant).catch((error: unknown) => {
      if (error instanceof GrantEnded) return;
      throw new SetupError(
        `Removed the saved login, but couldn't revoke it. Revoke it at ${url}/settings/tokens. ${messageOf(error)}`,
      );
    });
  print(
    { url, forgotten: true, revoked: Boolean(grant) },
    grant
      ? `Logged out of ${url}, and revoked the login.`
      : `Removed the saved token for ${url}. The token stays valid until you revoke it in the console.`,
  );
}
