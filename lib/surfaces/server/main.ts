// The web server's process. `skillyard serve` starts it.

import { once } from "node:events";
import http from "node:http";

import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { isDatabaseUp } from "@/lib/platform/database/database";
import { logFault } from "@/lib/platform/log";
import { reduceMemoryUse } from "@/lib/platform/memory";
import { readSettings } from "@/lib/platform/settings/settings";

import { serveConsole } from "./console";
import { drainOnSignal } from "./drain";
import { findEndpoint } from "./endpoints";
import { setSecurityHeaders } from "./security-headers";

/** Longer than a proxy's idle timeout, or a request sent as the connection closes is lost. Node's default is 5 s. */
const KEEP_ALIVE_MS = 620_000;

reduceMemoryUse();
process.title = "skillyard-web";
// If `serve` is killed, the web server must not stay behind on the port.
process.on("disconnect", () => process.exit(1));
process.on("unhandledRejection", (error) => logFault(error, { source: "web" }));

const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
drainOnSignal(server);
server.on("request", (request, response) => {
  setSecurityHeaders(response);
  const serve = findEndpoint(request) ?? serveConsole;
  serve(request, response).catch((error: unknown) => {
    logFault(error, { source: "web" });
    if (response.headersSent) response.destroy();
    else response.writeHead(500).end();
  });
});

// The code loads while `serve` starts Postgres. Its message has the settings that were not known before.
const [[settings]] = await Promise.all([
  once(process, "message"),
  import("@/lib/surfaces/rest/handle-request"),
]);
Object.assign(process.env, settings);
const { host, port } = readSettings();
server.listen(port, host, () => {
  // From here on, a fault in one request must not end the others.
  process.on("uncaughtException", (error) => logFault(error, { source: "web" }));
  process.send?.("listening", () => {});
  // So that the first requests don't wait for Prisma's compiler, or for all of the search index.
  Promise.all([isDatabaseUp(), currentCatalog()]).catch((error: unknown) =>
    logFault(error, { source: "catalog" }),
  );
});
