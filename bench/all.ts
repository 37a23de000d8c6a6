// `npm run bench [-- FOLDER]`: after the comparison with 0.1.0, the other benchmarks that need no data and, given a folder of routing sets, routing too.
await import("./chains");
await import("./approvals");
await import("./web");
await import("./tools");
await import("./catalog-sorts");
await import("./marketplace");
await (await import("./installs")).measureInstalls();
await import("./audit");
if (process.argv[2]) await import("./routing");
if (process.argv[2]) await (await import("./conflicts")).measureConflicts(process.argv[2]);
await import("./costs");
await import("./usage");
