import type { Server, ServerResponse } from "node:http";

import { isDraining, startDraining } from "@/lib/platform/draining";

const CHECK_MS = 100;

function closeConnectionAfter(response: ServerResponse): void {
  if (!response.headersSent) response.setHeader("connection", "close");
}

/** On a signal, lets the requests in flight finish, and then ends the process. */
export function drainOnSignal(server: Server): void {
  const inFlight = new Set<ServerResponse>();
  server.on("request", (_, response) => {
    inFlight.add(response.once("close", () => inFlight.delete(response)));
    if (isDraining()) closeConnectionAfter(response);
  });

  const drain = () => {
    // A Ctrl-C reaches both this process and `serve`, which passes it on.
    if (isDraining()) return;
    startDraining();
    server.close(() => process.exit());
    // A proxy keeps reusing its connections, and a browser holds idle ones.
    inFlight.forEach(closeConnectionAfter);
    setInterval(() => inFlight.size === 0 && server.closeAllConnections(), CHECK_MS);
  };
  process.on("SIGINT", drain).on("SIGTERM", drain);
}
