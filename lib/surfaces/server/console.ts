// Hands a request to Next.js, which is loaded when the first page is asked for.

import fs from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";

import { once } from "es-toolkit";
import type createNext from "next";

import { localUrl } from "@/lib/platform/network/destination";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { readSettings } from "@/lib/platform/settings/settings";

import { setPagePolicy } from "./security-headers";

const startNext = once(async () => {
  const dev = process.env.NODE_ENV === "development";
  const dir = dev ? PACKAGE_ROOT : path.join(PACKAGE_ROOT, "dist/web");
  const { host, port } = readSettings();
  // Next.js's own start script sets these two. The first is where a server action that redirects fetches its page,
  // which would otherwise be whatever the Host header says. The second stands in for next.config.ts.
  process.env.__NEXT_PRIVATE_ORIGIN = localUrl(host, port);
  if (!dev) {
    const built = await fs.readFile(path.join(dir, ".next/required-server-files.json"), "utf8");
    process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(JSON.parse(built).config);
  }
  const next: typeof createNext = createRequire(path.join(dir, "package.json"))("next");
  const app = next({ dev, dir, hostname: host, port });
  await app.prepare();
  return app.getRequestHandler();
});

export async function serveConsole(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const address = URL.parse(`http://localhost${request.url}`);
  if (address && !request.headers["next-action"] && !/^\/(api|_next)\//.test(address.pathname)) {
    // Next.js takes the nonce for its scripts from the request.
    request.headers["content-security-policy"] = setPagePolicy(response);
    // So that signing in can lead back to the page. No access rule depends on it.
    if (address.searchParams.has("_rsc")) address.searchParams.delete("_rsc");
    request.headers["x-address"] = address.pathname + address.search;
  }
  const handle = await startNext();
  await handle(request, response);
}
