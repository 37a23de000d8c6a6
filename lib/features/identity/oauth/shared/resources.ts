import { readSettings } from "@/lib/platform/settings/settings";

import { LOOPBACK_HOSTS } from "../internal/redirect-uris";

export const MCP_PATH = "/api/mcp";

/** The server's public address first. A server on loopback has the other names for loopback too, since people type them. */
export function ownOrigins(): [string, ...string[]] {
  const { url } = readSettings();
  const aliases = LOOPBACK_HOSTS.includes(new URL(url).hostname) ? LOOPBACK_HOSTS : [];
  return [url, ...aliases.map((hostname) => Object.assign(new URL(url), { hostname }).origin)];
}

/** RFC 8707. MCP and the REST API are one resource: they call the same operations, under the same rules. */
export function namesOnlyThisServer(params: URLSearchParams): boolean {
  const own = ownOrigins().flatMap((origin) => [origin, origin + MCP_PATH]);
  return params
    .getAll("resource")
    .every((resource) => !resource || own.includes(URL.parse(resource)?.href.replace(/\/$/, "") ?? ""));
}
