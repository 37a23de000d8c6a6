import { execFile } from "node:child_process";
import { promisify } from "node:util";

import semver from "semver";

import { type GitAccess, isolatedEnv } from "@/lib/engine/bundle/git/git-program";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";
import { isAllowed, isPublic } from "@/lib/platform/network/addresses";
import { webDestinationOf } from "@/lib/platform/network/destination";
import { lookUp } from "@/lib/platform/network/private-hosts";
import { proxyFor } from "@/lib/platform/network/proxy";
import { readSettings } from "@/lib/platform/settings/settings";

/** The first version with `http.curloptResolve`, which pins a host to an address. */
const OLDEST_GIT = "2.37.0";

const refuse = (message: Message) => invalidInput([{ field: "url", message }]);

/** Checks what can be checked of a URL without looking up its host. */
export function readServerUrl(given: string): URL {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw refuse(
      msg(
        "source_url_unsupported",
        "Must start with https://. For SSH or a local repository, use skillyard publish.",
      ),
    );
  }
  if (url.username || url.password)
    throw refuse(
      msg("source_url_credentials", "Must not contain a username or password. Enter the token separately."),
    );
  if (url.search) throw refuse(msg("source_url_query", "Must not contain a query string."));
  return url;
}

/** Why the server may not fetch from a host that has these addresses; null if it may. */
export function addressObstacle(url: URL, addresses: string[], allowances: string[]): Refusal | null {
  const target = webDestinationOf(url);
  const unlisted = addresses.filter((address) => !isAllowed({ ...target, address }, allowances));
  if (unlisted.some((address) => !isPublic(address))) {
    return refuse(
      msg(
        "source_url_private",
        "This URL points to a private address. An admin can allow {host} in SKILLYARD_ALLOW_PRIVATE_HOSTS.",
        { host: url.host },
      ),
    );
  }
  return unlisted.length > 0 && url.protocol === "http:"
    ? refuse(msg("source_url_not_https", "Must start with https://."))
    : null;
}

/** How the server runs git: with none of its own credentials, and only to the addresses that were checked here. */
export async function serverAccess(
  given: string,
  token: string | null | undefined,
  home: string,
  settings: Record<string, string> = {},
): Promise<GitAccess & { url: string }> {
  const url = readServerUrl(given);
  const { host, port } = webDestinationOf(url);
  const found = await lookUp(host);
  const proxy = proxyFor(url);
  // Behind a proxy, outside names often can't be looked up. The host's certificate then shows that it is the one named.
  if (found.length === 0 && !(proxy && url.protocol === "https:"))
    throw refuse(msg("source_host_not_found", "The server can't find the host {host}.", { host }));
  const obstacle = addressObstacle(
    url,
    found.map(({ address }) => address),
    readSettings().allowedPrivateHosts,
  );
  if (obstacle) throw obstacle;
  await checkGitIsRecent();

  const pinned = found.map(({ address, family }) => (family === 6 ? `[${address}]` : address));
  const credentials =
    token && Buffer.from(token.includes(":") ? token : `x-access-token:${token}`).toString("base64");
  const config = {
    ...settings,
    "http.followRedirects": "false",
    ...(proxy && { "http.proxy": proxy.href }),
    // Otherwise git would look the host up again, and might be given another address.
    ...(!proxy &&
      found[0]?.address !== host && { "http.curloptResolve": `${host}:${port}:${pinned.join()}` }),
    // Through the environment, since anyone on the machine can read a program's arguments.
    ...(credentials && { "http.extraHeader": `Authorization: Basic ${credentials}` }),
  };
  const env = isolatedEnv(home, config);
  // The URL as parsed here, so that git can't read a different host from it.
  return { url: url.href, env, detached: true };
}

async function checkGitIsRecent(): Promise<void> {
  const { stdout } = await promisify(execFile)("git", ["--version"]).catch(() => ({ stdout: "" }));
  if (semver.lt(semver.coerce(stdout) ?? "0.0.0", OLDEST_GIT)) {
    throw new Refusal(
      "unavailable",
      msg("git_too_old", "The server needs git {version} or newer to fetch a repository.", {
        version: OLDEST_GIT,
      }),
    );
  }
}
