import fs from "node:fs";

import { chromium } from "@playwright/test";
import which from "which";

import { run } from "./shell.mjs";

/**
 * A Chromium on the PATH, best the headless shell, which takes less CPU. Else Playwright's own if it has been downloaded.
 * @returns {string | undefined}
 */
export function findBrowser() {
  const names = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
  ];
  const candidates = [...names.map((name) => which.sync(name, { nothrow: true })), chromium.executablePath()];
  return candidates.find((candidate) => candidate && fs.existsSync(candidate)) ?? undefined;
}

/** Gets Playwright's own where there is none or, failing that and as root, Debian's. */
export function ensureBrowser() {
  if (findBrowser()) return;
  const download = "playwright install chromium --no-shell";
  if (process.getuid?.() !== 0 || !which.sync("apt-get", { nothrow: true })) return run(download);
  // As root the download also brings the libraries that the browser needs.
  run(
    `${download} --with-deps || (apt-get update && apt-get install --yes --no-install-recommends chromium-headless-shell)`,
    {
      DEBIAN_FRONTEND: "noninteractive",
    },
  );
}
