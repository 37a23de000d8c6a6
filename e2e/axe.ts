import fs from "node:fs";

import type { Page } from "@playwright/test";
import type Axe from "axe-core";

const SOURCE = fs.readFileSync("node_modules/axe-core/axe.min.js", "utf8");

/** For a test that checks every page it loads. Axe is then sent to the browser once, and not for each page. */
export async function preloadAxe(page: Page): Promise<void> {
  await page.addInitScript(SOURCE);
}

/** No page has a frame. Axe is put in once for each page load, which takes about as long as a check. */
export async function violationsOf(page: Page, runOnly?: string[]): Promise<string[]> {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(SOURCE);
  return page.evaluate(async (runOnly) => {
    const { axe } = window as unknown as { axe: typeof Axe };
    // Every rule still runs on every element, but those that pass are not described.
    const { violations } = await axe.run({ resultTypes: ["violations"], runOnly });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
  }, runOnly);
}
