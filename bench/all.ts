// `npm run bench [-- FOLDER]`: the speed of runs and chains and, given a folder of routing sets, routing too.
await import("./runs");
await import("./chains");
if (process.argv[2]) await import("./routing");
