// What programs call. Next.js would take longer to pass such a request on than most operations take to answer it.

import type { IncomingMessage, ServerResponse } from "node:http";

import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";

import { handleHealth } from "@/lib/surfaces/rest/health";
import { JsonResponse } from "@/lib/surfaces/rest/json-response";

import { compressResponse } from "./compress-response";

type Handler = (request: Request) => Promise<Response>;
type Listener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const oauth = () => import("@/lib/surfaces/oauth/endpoints");
const otlp = () => import("@/lib/surfaces/rest/handle-otlp");

/** Each is loaded on its first request, so that a start is quick, and one that nobody calls takes no memory. */
const ENDPOINTS: [path: RegExp, methods: string, load: () => Promise<Handler>][] = [
  [
    /^\/api\/v1\/./,
    "GET, HEAD, POST, PUT, PATCH, DELETE",
    async () => (await import("@/lib/surfaces/rest/handle-request")).handleRequest,
  ],
  [
    /^\/api\/console\/changes$/,
    "POST",
    async () => (await import("@/lib/surfaces/web/handle-page-changes")).handlePageChanges,
  ],
  [/^\/api\/health$/, "GET, HEAD", async () => handleHealth],
  [
    /^\/api\/mcp$/,
    "GET, POST, DELETE",
    async () => (await import("@/lib/surfaces/mcp/handle-mcp")).handleMcp,
  ],
  [
    /^\/marketplace\.git(\/|$)/,
    "GET, HEAD, POST",
    async () => (await import("@/lib/surfaces/git/handle-git")).handleGit,
  ],
  [/^\/share\/./, "GET, HEAD", async () => (await import("@/lib/surfaces/rest/handle-share")).handleShare],
  [
    /^(\/api\/mcp)?\/\.well-known\/./,
    "GET, HEAD",
    async () => (await import("@/lib/surfaces/oauth/metadata")).handleMetadata,
  ],
  [/^\/api\/oauth\/register$/, "POST", async () => (await oauth()).handleRegistration],
  [/^\/api\/oauth\/token$/, "POST", async () => (await oauth()).handleToken],
  [/^\/api\/oauth\/revoke$/, "POST", async () => (await oauth()).handleRevocation],
  [/^\/api\/otlp\/v1\/logs$/, "POST", async () => (await otlp()).handleLogs],
  [/^\/api\/otlp\/v1\/metrics$/, "POST", async () => (await otlp()).handleMetrics],
  [/^\/api\/metrics$/, "GET, HEAD", async () => (await import("@/lib/surfaces/rest/metrics")).handleMetrics],
  [
    /^\/api\/plugin\/setup$/,
    "GET, HEAD",
    async () => (await import("@/lib/surfaces/rest/plugin-setup")).handlePluginSetup,
  ],
  [
    /^\/skillyard\.tgz$/,
    "GET, HEAD",
    async () => (await import("@/lib/surfaces/rest/client-package")).handleClientPackage,
  ],
];

function toListener(methods: string, load: () => Promise<Handler>): Listener {
  let handle: Handler | undefined;
  const listener = getRequestListener(
    async (request, { outgoing }) => {
      const answer = await (handle ??= await load())(request);
      if (request.method === "HEAD" && answer.body) {
        // Otherwise a whole file would be read, only for Node to drop it.
        await answer.body.cancel();
        return new Response(null, answer);
      }
      if (!(answer instanceof JsonResponse)) return answer;
      for (const [name, value] of answer.headers) outgoing.setHeader(name, value);
      const body = Buffer.from(answer.written);
      outgoing.setHeader("content-length", body.length);
      outgoing.end(body);
      return RESPONSE_ALREADY_SENT;
    },
    {
      hostname: "localhost",
      // Next.js shares this process, and extends the real Request and Response.
      overrideGlobalObjects: false,
      // It would cut off an upload that is past its limit, perhaps before the sender has read the refusal.
      autoCleanupIncoming: false,
    },
  );
  return async (request, response) => {
    // With no proxy, this is how a handler tells one caller from another.
    request.headers["x-forwarded-for"] ??= request.socket.remoteAddress ?? "";
    // Node discards the rest of a refused body only if none was read. Its sender, and the connection, would wait forever.
    response.once("finish", () => request.removeAllListeners("data").resume());
    if (!methods.split(", ").includes(request.method!))
      return void response.writeHead(request.method === "OPTIONS" ? 204 : 405, { allow: methods }).end();
    compressResponse(request, response);
    await listener(request, response);
  };
}

const LISTENERS = ENDPOINTS.map(([path, methods, load]) => ({ path, listener: toListener(methods, load) }));

export function findEndpoint({ url = "" }: IncomingMessage): Listener | undefined {
  // A proxy may send the whole URL.
  const [pathname = ""] = url.replace(/^https?:\/\/[^/]*/, "").split("?", 1);
  // Next.js redirects an address with a slash too many.
  if (/\/(\/|$)/.test(pathname)) return undefined;
  return LISTENERS.find(({ path }) => path.test(pathname))?.listener;
}
