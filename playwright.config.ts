import { defineConfig } from "@playwright/test";

import { findBrowser } from "./scripts/browser.mjs";

const DISABLED_FEATURES = [
  // Chromium would draw the address bar's two popups, unseen, for every window.
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  // These start a process, or a frame's host, ahead of each page load or anew for it.
  "ProactivelySwapBrowsingInstance,RenderDocument,SpareRendererForSitePerProcess",
  // This list replaces Playwright's own. These of it keep the browser from calling out or holding a page up.
  "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch",
].join();

// The tests reach only loopback, and reading a machine's certificates doubles the start of each Node that they run.
delete process.env.NODE_EXTRA_CA_CERTS;

// Each test has a database of its own, and asks for a server: see e2e/fixtures.ts.
export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/global-setup.ts",
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  // Generous, since they only catch a hang: no test measures speed.
  timeout: 480_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    // Recording a trace slows every test, so add `--trace on` to see one.
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findBrowser(),
      args: [
        "--disable-quic",
        "--disable-gpu",
        // No page lives long enough for optimizing its scripts to pay.
        "--js-flags=--no-turbofan --no-maglev",
        `--disable-features=${DISABLED_FEATURES}`,
      ],
    },
  },
});
