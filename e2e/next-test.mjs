// Loaded into the web server that tests share, to make it ready for the next one.

import { subscribe } from "node:diagnostics_channel";

let settings = {};

subscribe("http.server.request.start", ({ request }) => {
  if (!request.url.startsWith("/api/health?nextTest=")) return;
  for (const name of Object.keys(settings)) delete process.env[name];
  settings = JSON.parse(decodeURIComponent(request.url.split("=")[1]));
  Object.assign(process.env, settings);
  // The product keys what it remembers of a database by its pool, so this one must look like another.
  const connection = globalThis.skillyardDatabase;
  connection.pool = new Proxy(connection.pool, {});
});
