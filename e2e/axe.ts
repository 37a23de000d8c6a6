import fs from "node:fs";

import type { Page } from "@playwright/test";
import type Axe from "axe-core";

/** Axe parses the same few colours anew for each element, which is a third of its work. */
function rememberColours(): void {
  const { prototype } = (window as any).axe.commons.color.Color;
  const [{ parseString }, known] = [prototype, new Map<string, object>()];
  prototype.parseString = function (text: string) {
    if (known.has(text)) return Object.assign(this, known.get(text));
    const { r, g, b, alpha } = parseString.call(this, text);
    known.set(text, { r, g, b, alpha });
    return this;
  };
}

const SOURCE = `${fs.readFileSync("node_modules/axe-core/axe.min.js", "utf8")};(${String(rememberColours)})();`;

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
