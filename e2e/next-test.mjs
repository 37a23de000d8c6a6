// Loaded into the web server that tests share, to make it ready for the next one.

import { subscribe } from "node:diagnostics_channel";

subscribe("http.server.request.start", ({ request }) => {
  if (!request.url.startsWith("/api/health?nextTestAllows=")) return;
  process.env.SKILLYARD_ALLOW_PRIVATE_HOSTS = decodeURIComponent(request.url.split("=")[1]);
  // The product keys what it remembers of a database by its pool, so this one must look like another.
  const connection = globalThis.skillyardDatabase;
  connection.pool = new Proxy(connection.pool, {});
});
