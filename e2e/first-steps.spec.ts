import { newInstance, PASSWORD } from "@/lib/testing/command-line";
import { query } from "@/lib/testing/postgres";

import {
  api,
  button,
  expect,
  goTo,
  link,
  open,
  runStatus,
  settled,
  test as base,
  visit,
  writeFolder,
} from "./fixtures";

// A true first start: an empty data folder, which gets a Postgres of its own.
const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  instance: async ({}, provide) => {
    const instance = await newInstance();
    await provide(instance);
    await instance.remove();
  },
});

test("a new admin follows the printed link and the checklist, alone", async ({ instance, newBrowser }) => {
  const { setupUrl, log } = await instance.start(["serve"]);
  const page = await newBrowser();
  const takeStep = async (title: string) => {
    await goTo(page, "Overview");
    await link(page, new RegExp(`^${title}`)).click();
  };

  await open(page, setupUrl!);
  await expect(page.getByLabel("Name")).toBeFocused();
  await page.getByLabel("Name").fill("Ada");
  await page.getByLabel("Email").fill("ada@example.com");
  await page.getByLabel("Password").fill("short");
  await button(page, "Create account").click();
  await expect(page.getByText("must be at least 8 characters")).toBeVisible();
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Create account").click();
  await expect(page.getByText("0 of 8 done")).toBeVisible();
  await settled(page);

  await takeStep("Run a skill");
  await button(page, "Run").click();
  await expect(page.getByText("Errors: 2. Warnings: 1. Unrecognised lines: 1.")).toBeVisible();

  await takeStep("Approve a high-risk run");
  await button(page, "Request approval").click();
  await button(page, "Confirm my own run").click();
  await expect(runStatus(page)).toHaveText("Succeeded");
  await goTo(page, "Notifications");
  await expect(page.getByText("This message was approved before it was sent.")).toBeVisible();

  await takeStep("View the audit log");
  await expect(page.getByText("approved their own run of examples/announcement-sender")).toBeVisible();
  await takeStep("View usage");
  await expect(page.locator("dl > div").filter({ hasText: "Success rate" })).toContainText("100%2 of 2");
  await takeStep("Review a conflict");
  await expect(page.locator("mark", { hasText: "统计一段文字" })).toHaveCount(2);

  await takeStep("Publish your own skill");
  const risky = { "skill.yaml": "description: Reads a page.\npermissions: { allow: [http.get] }" };
  await page.getByLabel("Choose folder").setInputFiles(writeFolder("page-reader", risky));
  await link(page, "default/page-reader@1.0.0").click();
  await expect(page.getByText("You are the only approver")).toBeVisible();
  await link(page, "this skill's settings").click();
  await page.getByLabel("Allow self-review").check();
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved")).toBeVisible();
  await link(page, "Review").click();
  await button(page, "Approve version").click();
  await expect(page.getByText("Live", { exact: true })).toBeVisible();

  await takeStep("Invite a colleague");
  await button(page, "Invite someone").click();
  await page.getByLabel("Email").fill("bo@example.com");
  await page.getByLabel("Scope").selectOption("Namespace examples");
  await page.getByLabel("Approver").check();
  await button(page, "Send invitation").click();
  const invitation = await page.getByRole("dialog").locator("code").innerText();
  await button(page, "Close").click();
  await goTo(page, "Overview");
  await expect(page.getByRole("heading", { name: "Pending approvals", exact: true })).toBeVisible();
  // The step that is left would download the model.
  await expect(page.getByText("7 of 8 done")).toBeVisible();
  await expect(button(page, "Turn on")).toBeVisible();
  await button(page, "Hide").click();
  await expect(page.getByText("Getting started")).toHaveCount(0);

  const colleague = await newBrowser();
  await open(colleague, setupUrl!);
  await expect(colleague.getByText("This link is no longer valid")).toBeVisible();
  await open(colleague, invitation);
  await colleague.getByLabel("Name").fill("Bo");
  await colleague.getByLabel("Password").fill(PASSWORD);
  await button(colleague, "Create account").click();
  await expect(colleague.getByText("bo@example.com")).toBeVisible();

  await test.step("roles open where they are held, and disabling asks first", async () => {
    await visit(page, "/settings/people");
    await page.getByRole("row", { name: "bo@example.com" }).getByRole("button", { name: "Roles" }).click();
    await expect(page.getByLabel("Approver")).toBeChecked();
    await button(page, "Close").click();
    await button(page, "Disable").click();
    await expect(page.getByRole("dialog")).toContainText("cancels their unfinished runs");
    expect(await api(colleague, "/me")).toMatchObject({ name: "Bo" });
    await button(page, "Disable account").click();
    await expect(button(page, "Enable")).toBeVisible();
    expect(await api(colleague, "/me")).toMatchObject({ code: "unauthenticated" });
  });

  await test.step("dates that are the wrong way round can be swapped", async () => {
    for (const path of ["/audit", "/usage"]) {
      await visit(page, `${path}?from=2020-02-01&to=2020-01-01`);
      await link(page, "Swap dates").click();
      await expect(page).toHaveURL(`${path}?from=2020-01-01&to=2020-02-01`);
    }
  });

  await test.step("a failed verification leads to the event that was edited", async () => {
    await expect.poll(async () => (await api(page, "/audit/status")).unsealed).toBe(0);
    await query(
      (await instance.run(["admin", "database-url"])).stdout.trim(),
      `ALTER TABLE audit_events DISABLE TRIGGER append_only;
       UPDATE audit_events SET actor = 'someone else' WHERE action = 'runs.decide'`,
    );
    await visit(page, "/audit/evidence");
    await button(page, "Verify log").click();
    await link(page, "Go to this event").click();
    await expect(page.locator("details[open] summary")).toHaveText(
      /^someone else approved.*Failed verification/,
    );
    await visit(page, "/audit/evidence");
    await expect(page.getByRole("main").getByRole("alert")).toContainText("failed verification");
  });
  expect(log()).toBe("");
});
