// `npm run bench [-- FOLDER]`: a run's speed and, given a folder of routing sets, routing too.
await import("./runs");
if (process.argv[2]) await import("./routing");
