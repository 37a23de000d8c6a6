// Every check, quickest first. It stops at the first that fails.
import { ensureBrowser } from "./browser.mjs";
import { run } from "./shell.mjs";

/** @type {[string, string | (() => void)][]} */
const STEPS = [
  ["Format", "oxfmt --check"],
  ["Build the programs", "node scripts/build.mjs --no-web"],
  [
    "Lint",
    "oxlint --type-aware --deny-warnings --report-unused-disable-directives && node scripts/check-python.mjs",
  ],
  ["Types", "tsc --project tsconfig.source.json && pyright"],
  ["Migration drift", "npm run --silent migration"],
  ["Build the console", "node scripts/build.mjs"],
  ["Vitest", "vitest run"],
  ["Find a browser", ensureBrowser],
  ["Playwright", "playwright test"],
];

for (const [name, step] of STEPS) {
  console.error(`\n== ${name}`);
  if (typeof step === "string") run(step);
  else step();
}
