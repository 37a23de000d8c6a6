// Routes a request to a checked address, either directly or through the proxy.

import http from "node:http";
import https from "node:https";
import net from "node:net";
import { urlToHttpOptions } from "node:url";

import { attempt } from "es-toolkit";

import { type Destination, webDestinationOf } from "@/lib/platform/network/destination";
import { blockedReason, lookUp } from "@/lib/platform/network/private-hosts";
import { openTunnel, proxyFor, requestToProxy, secureTunnel } from "@/lib/platform/network/proxy";
import { readSettings } from "@/lib/platform/settings/settings";

import { resolveAllowedAddresses, permissionDenied } from "../request";
import { pinnedLookup, requestFailed } from "../sockets";

type Options = Pick<http.RequestOptions, "method" | "signal" | "timeout"> & {
  headers: http.OutgoingHttpHeaders;
};

/** Checks the address, and returns a function that opens the request. */
export async function prepareRoute(url: URL): Promise<(options: Options) => Promise<http.ClientRequest>> {
  const destination = webDestinationOf(url);
  const [error, proxy] = attempt(() => proxyFor(url));
  if (error) throw requestFailed(url, error);
  const isSecure = url.protocol === "https:";
  if (!proxy) {
    const lookup = pinnedLookup(await resolveAllowedAddresses(destination));
    // No keep-alive: a reused connection could go to an address that is no longer allowed.
    return async (options) => (isSecure ? https : http).request(url, { ...options, lookup, agent: false });
  }

  if (!isSecure && !net.isIP(destination.host) && !isAllowedByName(destination)) {
    // The proxy's own DNS lookup could give a private address, so it is asked for the address that we checked.
    const [{ address }] = await resolveAllowedAddresses(destination);
    return async (options) => {
      const socket = await openTunnel(proxy, { ...destination, host: address }, options.signal);
      return http.request(url, { ...options, defaultPort: 80, createConnection: () => socket });
    };
  }

  // Behind a proxy, public names often don't resolve, and proxies allow hosts by name, so the proxy is given the name. If
  // the name leads the proxy to a different server, the certificate won't match and nothing is sent.
  const block = blockedReason(destination, await lookUp(destination.host));
  if (block) throw permissionDenied(block);
  if (isSecure)
    return async (options) => {
      const socket = await openTunnel(proxy, destination, options.signal);
      const createConnection = () => secureTunnel(socket, destination.host);
      return https.request(url, { ...options, defaultPort: 443, createConnection });
    };
  const { auth } = urlToHttpOptions(url);
  const path = url.origin + url.pathname + url.search;
  return async (options) =>
    requestToProxy(proxy, { ...options, auth, path, headers: { ...options.headers, Host: url.host } });
}

function isAllowedByName({ host, port }: Destination): boolean {
  return readSettings().allowedPrivateHosts.some((entry) =>
    [host, `${host}:${port}`].includes(entry.toLowerCase()),
  );
}
