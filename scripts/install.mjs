// Installs the dependencies if they are missing or out of date. It can use nothing but Node itself.
import { run, whenChanged } from "./shell.mjs";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Skillyard needs Node 20.19 or newer, and this is ${process.versions.node}.`);
  process.exit(1);
}

await whenChanged("node_modules/.installed", ["package-lock.json"], () => {
  console.error("Installing dependencies…");
  // No dependency needs its install script, and Prisma's would download an engine that goes unused.
  run("npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund --loglevel=error");
});
