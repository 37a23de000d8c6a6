// Loaded into the web server that tests share. The product keys what it remembers of a database by its pool, so a pool
// that looks like another makes it forget the last test's.

import { subscribe } from "node:diagnostics_channel";

subscribe("http.server.request.start", ({ request }) => {
  const connection = globalThis.skillyardDatabase;
  if (request.url === "/api/health?forget") connection.pool = new Proxy(connection.pool, {});
});
