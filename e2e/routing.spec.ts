import { echoSkill, skillMd } from "@/lib/testing/files";

import { violationsOf } from "./axe";
import { button, drop, emailOf, expect, goTo, link, runStatus, test, visit, writeFolder } from "./fixtures";

test("a publisher finds a conflict, fixes it, and sees the golden cases pass", async ({
  instance,
  signInAs,
}) => {
  await instance.serve();
  const page = await signInAs("Pat", "publisher");
  const SKILLYARD_TOKEN = await instance.tokenFor(emailOf("Pat"));
  const passesAxe = async () => expect(await violationsOf(page)).toEqual([]);
  const request = "merge the scanned receipts into one PDF";
  const receipts = {
    ...echoSkill({
      name: "expense-bundler",
      description: "Combines pages of receipts into one PDF file for an expense claim.",
    }),
    "evals/golden.json": JSON.stringify([{ query: request, should_trigger: true }]),
  };
  await instance.run(["publish", writeFolder("receipts", receipts)], { SKILLYARD_TOKEN });
  await visit(page, "/routing/golden");
  await expect(page.getByText("1 of 1 case passing")).toBeVisible();

  // The page asks for changes, and is not drawn again while there are none.
  await page.evaluate(() => (document.hasFocus = () => false));
  await page.waitForResponse(
    async (response) => response.url().endsWith("/changes") && !(await response.json()).hasChanged,
  );

  await visit(page, "/publish");
  await drop(
    page,
    writeFolder("pdf-merge", {
      "SKILL.md": skillMd("pdf-merge", "Combines and merges pages into one PDF file."),
    }),
  );
  await expect(link(page, "default/expense-bundler")).toBeVisible();
  await visit(page, "/routing/golden");
  await expect(
    link(page, "default/pdf-merge@1.0.0 takes 1 golden case away from default/expense-bundler."),
  ).toBeVisible();
  await passesAxe();

  await goTo(page, "Conflicts");
  const card = page.getByRole("listitem").filter({ hasText: "default/pdf-merge" }).first();
  await expect(card).toContainText(
    `“${request}” should match default/expense-bundler, but matches default/pdf-merge.`,
  );
  await card.getByRole("button", { name: "Add “not for” line" }).last().click();
  await page.getByLabel("Not for", { exact: true }).fill("scanned receipts");
  await button(page, "Preview impact").click();
  await expect(page.getByText("1 of 1 golden case would pass (currently 0).")).toBeVisible();
  await expect(page.getByText(/The two skills would be \d+% similar/)).toBeVisible();
  await button(page, "Publish new version").click();
  await expect(page.getByText("but matches default/pdf-merge")).toHaveCount(0);
  await visit(page, "/routing/golden");
  await expect(page.getByText("1 of 1 case passing")).toBeVisible();
  await expect(page.getByText("takes 1 golden case")).toHaveCount(0);

  await link(page, "Playground").click();
  await page.getByLabel("Request", { exact: true }).fill("把这些收据整理成 expense claim");
  await page.getByLabel("Request", { exact: true }).press("Enter");
  await expect(page.getByText("Use default/expense-bundler.")).toBeVisible();
  await passesAxe();
  await link(page, "Run or dry run").first().click();
  await button(page, "Dry run").click();
  await expect(runStatus(page)).toContainText("Succeeded");

  await visit(page, "/routing/requests");
  await expect(link(page, "Run: Succeeded")).toBeVisible();
  await button(page, "Save as an example or golden case for default/expense-bundler").click();
  await page.getByRole("menuitem", { name: "Golden case: should match" }).click();
  await expect(page.getByText("Saved as a golden case")).toBeVisible();
  await visit(page, "/skills/default/expense-bundler?tab=quality&section=routing");
  await expect(page.getByText("Passed", { exact: true })).toHaveCount(2);
  await passesAxe();
  expect((await instance.run(["route", "merge", "these", "pages"], { SKILLYARD_TOKEN })).stdout).toMatch(
    /^Use default\/pdf-merge\.\n\n[01]\.\d\d +default\/pdf-merge\n +The name matches “merge”/,
  );
});
