// Retakes the README's pictures from a demo of its own.

import fs from "node:fs";

import { chromium } from "@playwright/test";

import { newInstance } from "@/lib/testing/command-line";

import { findBrowser } from "./browser.mjs";

const instance = await newInstance();
const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  await instance.start(["demo"]);
  const page = await browser.newPage({ baseURL: instance.url, viewport: { width: 1280, height: 900 } });
  const take = async (name: string, shown: string) => {
    await page.locator(shown).first().waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: `docs/${name}.png`, animations: "disabled" });
  };
  await page.goto("/sign-in", { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Sign in as Approver" }).click();
  await take("overview", "[data-testid=bars] span");

  await page.goto("/approvals");
  await page.getByRole("link", { name: "Refund €640" }).click();
  await take("approvals", "button:enabled >> text=Approve and run");

  await page.goto("/skill-audit", { waitUntil: "networkidle" });
  await take("skill-audit", "text=Success rate dropped");

  await page.goto("/skills/default/changelog-writer?tab=quality&section=evaluations", {
    waitUntil: "networkidle",
  });
  await take("evaluation", "text=Compared with no skill");

  await page.goto("/skills/support/customer-help", { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Propose change" }).click();
  await take("editor", "text=Similar skills");
} finally {
  await browser.close();
  await instance.remove();
  fs.rmSync(`${instance.home}-demo`, { recursive: true, force: true });
}
