import { SetupError } from "@/lib/platform/errors/errors";
import { fetchThroughProxy, proxyFor } from "@/lib/platform/network/proxy";
import { version } from "@/package.json";

/** Sends a request to the server at `url`, and explains a failure to reach it. */
export function send(
  url: string,
  path: string,
  init: Omit<RequestInit, "headers"> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const headers = { ...init.headers, "user-agent": `skillyard/${version}` };
  return fetchThroughProxy(url + path, { ...init, headers }).catch((error: unknown) => {
    throw error instanceof SetupError ? error : unreachable(url);
  });
}

function unreachable(url: string): SetupError {
  const proxy = proxyFor(new URL(url));
  return new SetupError(
    proxy
      ? `Skillyard can't be reached at ${url} through the proxy ${proxy.host}. Check the proxy's address and password, or add the server to NO_PROXY.`
      : `Skillyard doesn't answer at ${url}. Start it, or set SKILLYARD_URL.`,
  );
}
