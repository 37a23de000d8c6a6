// The authorization code flow with PKCE and a loopback redirect (RFC 8252).

import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";

import { OAUTH_PATHS } from "@/lib/features/identity/oauth/shared/paths";
import { SetupError } from "@/lib/platform/errors/errors";
import { toOrigin } from "@/lib/platform/network/origin";

import type { SavedGrant } from "../credentials";
import { registerClient, requestTokens } from "./oauth-requests";

const WAIT_MINUTES = 15;

const newRandom = () => randomBytes(32).toString("base64url");

export interface BrowserLogin {
  /** The consent page. */
  address: string;
  /** The address that the browser was sent back to, once it arrives here. */
  redirected: Promise<string>;
  /** Exchanges the code in that address, which may also have been pasted. */
  finish: (redirect: string) => Promise<SavedGrant>;
}

/** Listens for the browser until `signal` is aborted. */
export async function startBrowserLogin(
  url: string,
  issuer: string,
  signal: AbortSignal,
): Promise<BrowserLogin> {
  const server = http.createServer();
  await once(server.listen({ port: 0, host: "127.0.0.1", signal }), "listening");
  signal.addEventListener("abort", () => server.closeAllConnections());
  const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  const clientId = await registerClient(url, `Skillyard CLI (${os.hostname().slice(0, 60)})`, redirectUri);

  const [state, verifier] = [newRandom(), newRandom()];
  const query = new URLSearchParams({
    response_type: "code",
    client_id: clientId,
    redirect_uri: redirectUri,
    scope: "full",
    state,
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    code_challenge_method: "S256",
  });
  const origin = toOrigin(issuer, "The server's address");
  return {
    address: `${origin}${OAUTH_PATHS.authorize}?${query.toString()}`,
    redirected: waitForRedirect(server, state, origin),
    async finish(redirect) {
      const answer = URL.parse(redirect)?.searchParams;
      if (answer?.get("state") !== state || answer.get("iss") !== issuer)
        throw new SetupError("That address is not from this login. Run skillyard login again.");
      const code = answer.get("code");
      if (!code) throw new SetupError("Access was denied in the browser. You are not logged in.");
      const fields = { code, code_verifier: verifier, redirect_uri: redirectUri };
      return requestTokens(url, clientId, { grant_type: "authorization_code", ...fields });
    },
  };
}

function waitForRedirect(server: http.Server, state: string, origin: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const late = new SetupError(
      `The login was not finished in ${WAIT_MINUTES} minutes. Run skillyard login again.`,
    );
    setTimeout(() => reject(late), WAIT_MINUTES * 60_000).unref();
    server.on("request", (request, response) => {
      const address = URL.parse(request.url!, "http://127.0.0.1");
      if (address?.searchParams.get("state") !== state) return void response.writeHead(404).end();
      // The server has the closing page, in its reader's language.
      const page = `${origin}${OAUTH_PATHS.done}${address.searchParams.has("code") ? "" : "?denied=true"}`;
      response.writeHead(303, { location: page }).end(() => resolve(address.href));
    });
  });
}
