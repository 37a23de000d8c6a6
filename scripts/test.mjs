// Every check, quickest first. Those of one stage run at once, since each alone leaves a core idle at times. It stops
// at the first stage that fails.

import { ensureBrowser } from "./browser.mjs";
import { runTogether } from "./shell.mjs";

/** @type {(Record<string, string> | (() => void))[]} */
const STAGES = [
  {
    Format: "oxfmt --check",
    "Build the programs": "node scripts/build.mjs --no-web",

    "Python's types": "pyright",
  },
  {
    Lint: "oxlint --type-aware --deny-warnings --report-unused-disable-directives && node scripts/check-python.mjs",
    Messages: "node scripts/messages/main.mjs",
    "Dead code": "knip --no-progress",
    Types: "tsc --project tsconfig.source.json",
  },
  // Not beside those, which read files that this build writes.
  { "Build the console": "node scripts/build.mjs", "Migration drift": "npm run --silent migration" },
  ensureBrowser,
  { Vitest: "vitest run", Playwright: "playwright test" },
];

for (const stage of STAGES) {
  if (typeof stage === "function") stage();
  else if (!(await runTogether(Object.entries(stage)))) {
    // Not process.exit, which would cut off what is still to be printed.
    process.exitCode = 1;
    break;
  }
}
