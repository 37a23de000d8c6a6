// `npm run bench [-- FOLDER]`: every benchmark that needs no data and, given a folder of routing sets, routing too.
await import("./chains");
await import("./approvals");
await import("./web");
await import("./tools");
await (await import("./catalog")).measureCatalog();
await import("./catalog-sorts");
await import("./marketplace");
await (await import("./installs")).measureInstalls();
await import("./audit");
if (process.argv[2]) await import("./routing");
if (process.argv[2]) await (await import("./conflicts")).measureConflicts(process.argv[2]);
await import("./costs");
await import("./usage");
