import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

/** No page has a frame, so the legacy mode checks as much, without opening a blank page for each analysis. */
export async function violationsOf(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page })
    // Every rule still runs on every element, but those that pass are not described.
    .options({ resultTypes: ["violations"] })
    .setLegacyMode()
    .analyze();
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}
