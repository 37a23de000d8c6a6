import {
  button,
  drop,
  emailOf,
  expect,
  goTo,
  link,
  PHONE,
  runStatus,
  submit,
  test,
  visit,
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

const CHINESE = { locale: "zh-CN" };

test("in Chinese, four people publish, review, run, approve and audit a skill", async ({
  instance,
  newBrowser,
  signInAs,
}) => {
  const server = await instance.start(["serve"]);
  const publisher = await signInAs("Pat", "publisher", CHINESE);
  const approver = await signInAs("Avery", "approver", { ...CHINESE, ...PHONE });
  const operator = await signInAs("Olly", "operator", CHINESE);
  const auditor = await signInAs("Audrey", "auditor", CHINESE);

  await test.step("the publisher drops a folder, which waits for review", async () => {
    await visit(publisher, "/skills");
    await expect(publisher.locator("html")).toHaveAttribute("lang", "zh-CN");
    await link(publisher, "发布技能").click();
    await drop(publisher, writeFolder("shift-notice", SHIFT_NOTICE));
    await link(publisher, "default/shift-notice@1.0.0").click();
    await expect(publisher.getByText("可审核此版本的人：Avery。")).toBeVisible();
    await expect(button(publisher, "运行")).toBeDisabled();
    await expect(button(publisher, "批准版本")).toHaveCount(0);
  });

  await test.step("the approver reads its code and approves it", async () => {
    await visit(approver, "/approvals");
    await link(approver, /default\/shift-notice@1.0.0/).click();
    await expect(approver.getByText("发送通知").first()).toBeVisible();
    await expect(approver.getByRole("group").filter({ hasText: /^src\/notice.py/ })).toContainText(
      "skillyard.inbox.send",
    );
    await button(approver, "批准版本").click();
    await expect(approver.getByText("已上线", { exact: true })).toBeVisible();
  });

  await test.step("the operator finds it, corrects a mistake, and asks to run it", async () => {
    await visit(operator, "/skills");
    await operator.getByRole("searchbox").fill("怎么换班");
    await expect(operator).toHaveURL(`/skills?q=${encodeURIComponent("怎么换班")}`);
    await expect(operator.getByRole("row").nth(1)).toContainText("shift-notice");
    await operator.getByRole("searchbox").fill("换班");
    await expect(operator).toHaveURL(`/skills?q=${encodeURIComponent("换班")}`);
    await expect(operator.getByText("1 个技能", { exact: true })).toBeVisible();
    await link(operator, "shift-notice").click();
    await operator.locator("header").getByRole("link", { name: "运行", exact: true }).click();
    await expect(operator.getByText("运行前需要审批")).toBeVisible();
    await operator.getByLabel("colleague").fill(emailOf("Pat"));
    await operator.getByLabel("hours").fill("30");
    await button(operator, "申请审批").click();
    await expect(operator.getByLabel("hours")).toHaveAccessibleDescription(/不能大于 12/);
    await expect(operator.getByLabel("hours")).toBeFocused();
    await expect(operator.getByLabel("colleague")).toHaveValue(emailOf("Pat"));
    await operator.getByLabel("hours").fill("3");
    await operator.keyboard.press("Control+Enter");
    await expect(runStatus(operator)).toHaveText("待审批");
    await expect(operator.getByText("可审批此运行的人：Avery。")).toBeVisible();
  });

  await test.step("nothing is sent yet", async () => {
    await visit(publisher, "/notifications");
    await expect(publisher.getByText("Avery 批准了 default/shift-notice@1.0.0")).toBeVisible();
    await expect(publisher.getByText("换班")).toHaveCount(0);
  });

  await test.step("the approver approves it, and the operator's page follows by itself", async () => {
    await visit(approver, "/approvals");
    await link(approver, /Tell pat@example.com of a new shift/).click();
    await expect(approver.getByRole("definition")).toHaveText([emailOf("Pat"), "3", "later"]);
    const sent = approver.waitForRequest((request) => "next-action" in request.headers());
    await button(approver, "批准并运行").click();
    await expect(runStatus(operator)).toHaveText("成功");
    await expect(operator.getByText("The notice is sent.")).toBeVisible();
    await expect(operator.getByText("Avery 已批准")).toBeVisible();

    // The very same server action, sent again: by the approver, and with the operator's cookie.
    const request = await sent;
    const { cookie: _, ...headers } = await request.allHeaders();
    const replay = async (page: typeof approver) =>
      (await page.request.post(request.url(), { headers, data: request.postDataBuffer()! })).text();
    expect(await replay(approver)).toContain("already_decided");
    expect(await replay(operator)).toContain("“审批运行”需要审批人或管理员角色。");
  });

  await test.step("the effect happened exactly once", async () => {
    await visit(publisher, "/notifications");
    await expect(publisher.getByText("换班: 3 hours later")).toHaveCount(1);
  });

  await test.step("the auditor finds each step in the log, and the run in the figures", async () => {
    await visit(auditor, "/audit");
    await auditor.getByRole("searchbox").fill("shift-notice");
    await auditor.getByLabel("结果").selectOption("已完成");
    await expect(auditor.locator("summary")).toContainText([
      "Skillyard 结束了 default/shift-notice 的运行：成功",
      "Skillyard 记录了 default/shift-notice 运行中 inbox.send 的结果：已送达",
      "Skillyard 在 default/shift-notice 的运行中尝试调用 inbox.send",
      "avery@example.com 批准了 default/shift-notice 的运行",
      "avery@example.com 查看了 olly@example.com 发起的 default/shift-notice 运行",
      "Skillyard 为 default/shift-notice 的运行生成了预览",
      "olly@example.com 申请运行 default/shift-notice",
      "avery@example.com 审核通过了 default/shift-notice@1.0.0",
      "pat@example.com 发布了 default/shift-notice@1.0.0 并提交审核",
    ]);
    await expect(auditor.locator("summary")).toHaveCount(9);

    await goTo(auditor, "用量");
    const row = auditor.getByRole("row", { name: "default/shift-notice" });
    await expect(row.getByRole("cell")).toHaveText([
      "default/shift-notice",
      "1",
      "0",
      "1",
      "100%",
      /\d 毫?秒/,
      /\d 毫?秒/,
      // The operator's first try was refused.
      "0% 共 1 次",
      "–",
    ]);
    await expect(auditor.locator("[data-testid=bars] span")).toHaveCount(1);
    await row.getByRole("link", { name: "1", exact: true }).click();
    await expect(auditor.getByRole("row", { name: "shift-notice" })).toContainText("成功");
  });

  await test.step("times and charts are in the server's HTML, before any script has run", async () => {
    const storageState = await auditor.context().storageState();
    const page = await newBrowser({ ...CHINESE, storageState, javaScriptEnabled: false });
    await page.goto("/audit");
    await expect(page.locator("summary time").first()).toHaveText(/\p{Script=Han}/u);
    await page.goto("/usage");
    await expect(page.locator("[data-testid=bars] span")).toHaveCount(1);
  });

  await test.step("the publisher has the skills audited, and snoozes a finding", async () => {
    await goTo(publisher, "技能审计");
    await button(publisher, "立即审计").click();
    const row = publisher.getByRole("row", { name: "shift-notice" });
    await expect(row).toContainText("用量不足");
    await row.getByRole("link", { name: "shift-notice" }).click();
    const finding = publisher.getByRole("listitem").filter({ hasText: "无测试" });
    await finding.getByRole("button", { name: "暂缓" }).click();
    await submit(publisher, "暂缓检查项").click();
    await expect(finding).toContainText("已暂缓");
  });

  expect(server.log()).toBe("");
});
