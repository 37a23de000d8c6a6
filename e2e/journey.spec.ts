import {
  button,
  drop,
  emailOf,
  expect,
  goTo,
  link,
  open,
  PHONE,
  runStatus,
  test,
  writeFolder,
} from "./fixtures";

const SHIFT_NOTICE = {
  "SKILL.md":
    "---\nname: shift-notice\ndescription: Tells a colleague that their shift has moved. 通知同事换班。\ntags: [rota]\n---\n# Shift notice\n",
  "skill.yaml": `
parameters:
  colleague: { type: string, format: email, required: true }
  hours: { type: integer, description: How far it moves, maximum: 12, required: true }
  direction: { enum: [later, earlier], default: later }
permissions: { allow: [inbox.send] }
approval: { summary: "Tell {{ input.colleague }} of a new shift" }
executor: { entrypoint: src/notice.py:main }`,
  "src/notice.py": `import skillyard
def main(request):
    skillyard.inbox.send(request["colleague"], "换班: {hours} hours {direction}".format(**request))
    return {"status": "success", "content": "The notice is sent."}`,
};

test("four people publish, review, run, approve and audit a skill", async ({ instance, signInAs }) => {
  const server = await instance.start(["serve"]);
  const publisher = await signInAs("Pat", "publisher");
  const approver = await signInAs("Avery", "approver", PHONE);
  const operator = await signInAs("Olly", "operator");
  const auditor = await signInAs("Audrey", "auditor");

  await test.step("the publisher drops a folder, which waits for review", async () => {
    await goTo(publisher, "Catalog");
    await link(publisher, "Publish").click();
    await drop(publisher, writeFolder("shift-notice", SHIFT_NOTICE));
    await link(publisher, "default/shift-notice@1.0.0").click();
    await expect(publisher.getByText("Avery can review it.")).toBeVisible();
    await expect(button(publisher, "Run")).toBeDisabled();
    await expect(button(publisher, "Approve version")).toHaveCount(0);
  });

  await test.step("the approver reads its code and approves it", async () => {
    await open(approver, "/approvals");
    await link(approver, /default\/shift-notice@1.0.0/).click();
    await expect(approver.getByText("it can send notifications").first()).toBeVisible();
    await expect(approver.getByRole("group").filter({ hasText: /^src\/notice.py/ })).toContainText(
      "skillyard.inbox.send",
    );
    await button(approver, "Approve version").click();
    await expect(approver.getByText("Live", { exact: true })).toBeVisible();
  });

  await test.step("the operator finds it, corrects a mistake, and asks to run it", async () => {
    await goTo(operator, "Catalog");
    await operator.getByRole("searchbox").fill("怎么换班");
    await expect(operator).toHaveURL(`/skills?q=${encodeURIComponent("怎么换班")}`);
    await expect(operator.getByRole("row").nth(1)).toContainText("shift-notice");
    await operator.getByRole("searchbox").fill("换班");
    await expect(operator).toHaveURL(`/skills?q=${encodeURIComponent("换班")}`);
    await expect(operator.getByText("1 skill", { exact: true })).toBeVisible();
    await link(operator, "shift-notice").click();
    await link(operator, "Run").click();
    await expect(operator.getByText("the run will wait for approval")).toBeVisible();
    await operator.getByLabel("colleague").fill(emailOf("Pat"));
    await operator.getByLabel("hours").fill("30");
    await button(operator, "Ask for approval").click();
    await expect(operator.getByLabel("hours")).toHaveAccessibleDescription(/must be <= 12/);
    await expect(operator.getByLabel("hours")).toBeFocused();
    await expect(operator.getByLabel("colleague")).toHaveValue(emailOf("Pat"));
    await operator.getByLabel("hours").fill("3");
    await operator.keyboard.press("Control+Enter");
    await expect(runStatus(operator)).toHaveText("Needs approval");
    await expect(operator.getByText("Avery can approve it.")).toBeVisible();
  });

  await test.step("nothing is sent yet", async () => {
    await open(publisher, "/notifications");
    await expect(publisher.getByText("Avery approved default/shift-notice@1.0.0")).toBeVisible();
    await expect(publisher.getByText("换班")).toHaveCount(0);
  });

  await test.step("the approver approves it, and the operator's page follows by itself", async () => {
    await open(approver, "/approvals");
    await link(approver, /Tell pat@example.com of a new shift/).click();
    await expect(approver.getByRole("definition")).toHaveText([emailOf("Pat"), "3", "later"]);
    const sent = approver.waitForRequest((request) => "next-action" in request.headers());
    await button(approver, "Approve and run").click();
    await expect(runStatus(operator)).toHaveText("Succeeded");
    await expect(operator.getByText("The notice is sent.")).toBeVisible();
    await expect(operator.getByText("Approved by Avery")).toBeVisible();

    // The very same server action, sent again: by the approver, and with the operator's cookie.
    const request = await sent;
    const { cookie: _, ...headers } = await request.allHeaders();
    const replay = async (page: typeof approver) =>
      (await page.request.post(request.url(), { headers, data: request.postDataBuffer()! })).text();
    expect(await replay(approver)).toContain("already_decided");
    expect(await replay(operator)).toContain("To decide runs, you need the role approver or admin.");
  });

  await test.step("the effect happened exactly once", async () => {
    await open(publisher, "/notifications");
    await expect(publisher.getByText("换班: 3 hours later")).toHaveCount(1);
  });

  await test.step("the auditor finds each step in the log, and the run in the figures", async () => {
    await goTo(auditor, "Audit log");
    await auditor.getByRole("searchbox").fill("shift-notice");
    await auditor.getByLabel("Outcome").selectOption("Done");
    await expect(auditor.locator("summary")).toContainText([
      "Skillyard ended a run of default/shift-notice: succeeded",
      "Skillyard recorded the outcome of inbox.send for a run of default/shift-notice: delivered",
      "Skillyard attempted inbox.send for a run of default/shift-notice",
      "avery@example.com approved a run of default/shift-notice",
      "avery@example.com read a run of default/shift-notice that olly@example.com asked for",
      "Skillyard made a preview of a run of default/shift-notice",
      "olly@example.com asked to run default/shift-notice",
      "avery@example.com approved default/shift-notice@1.0.0 in review",
      "pat@example.com published default/shift-notice@1.0.0 for review",
    ]);
    await expect(auditor.locator("summary")).toHaveCount(9);

    await goTo(auditor, "Usage");
    const row = auditor.getByRole("row", { name: "default/shift-notice" });
    await expect(row.getByRole("cell")).toHaveText([
      "default/shift-notice",
      "1",
      "0",
      "1",
      "100%",
      /\d m?s/,
      /\d m?s/,
      // The operator's first try was refused.
      "0% of 1",
      "–",
    ]);
    await expect(auditor.locator("[data-testid=bars] span")).toHaveCount(1);
    await row.getByRole("link", { name: "1", exact: true }).click();
    await expect(auditor.getByRole("row", { name: "shift-notice" })).toContainText("Succeeded");
  });

  await test.step("the publisher has the skills audited, and snoozes a finding", async () => {
    await goTo(publisher, "Skill audit");
    await button(publisher, "Audit now").click();
    const row = publisher.getByRole("row", { name: "shift-notice" });
    await expect(row).toContainText("Too few uses");
    await row.getByRole("link", { name: "shift-notice" }).click();
    const finding = publisher.getByRole("listitem").filter({ hasText: "No tests" });
    await finding.getByRole("button", { name: "Snooze" }).click();
    await publisher.getByRole("dialog").getByRole("button", { name: "Snooze" }).click();
    await expect(finding).toContainText("Snoozed");
  });

  expect(server.log()).toBe("");
});
