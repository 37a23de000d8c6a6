import { chainSkill, echoSkill } from "@/lib/testing/files";
import { query } from "@/lib/testing/postgres";

import { api, button, emailOf, expect, goTo, link, runStatus, test, visit, writeFolder } from "./fixtures";

test("a chain is run, watched, approved, resumed and traced, and then runs on a schedule by itself", async ({
  instance,
  databaseUrl,
  signInAs,
}) => {
  await instance.serve();
  const [page, approver] = [await signInAs("Pat", "publisher"), await signInAs("Avery", "approver")];
  const SKILLYARD_TOKEN = await instance.tokenFor(emailOf("Pat"));
  const publish = async (name: string, files: Parameters<typeof writeFolder>[1]) =>
    expect((await instance.run(["publish", writeFolder(name, files)], { SKILLYARD_TOKEN })).code).toBe(0);
  const announce = {
    to: [emailOf("Avery")],
    subject: "Count",
    message: "{{ steps.count.data.words }} words",
  };
  const steps = [
    { id: "count", skill: "examples/word-counter", input: { text: "{{ input.text }}" } },
    { id: "shorten", skill: "echo", when: "{{ steps.count.data.words > `99` }}" },
    { id: "recount", skill: "echo", needs: ["shorten"] },
    { id: "announce", skill: "examples/announcement-sender", input: announce },
    { id: "file", skill: "echo", needs: ["announce"], input: { filed: true } },
  ];
  await publish(
    "broken",
    echoSkill({}, "export function main() { throw new Error('The drawer is stuck'); }"),
  );
  await publish("chain", chainSkill(steps, { parameters: { text: { type: "string", required: true } } }));

  await visit(page, "/skills/default/echo");
  await link(page, /default\/chain/).click();
  await expect(page.getByRole("list", { name: "Steps" })).toBeVisible();
  await link(page, "Run").click();
  await page.getByLabel("text").fill("three short words");
  await page.getByText("Add to a task").click();
  await page.getByLabel("Task", { exact: true }).fill("周报/1");
  await button(page, "Run").click();
  const step = (id: string) =>
    page.getByRole("list", { name: "Steps" }).getByRole("link", { name: new RegExp(`^${id} `) });
  await expect(step("announce")).toContainText("Needs approval");

  await visit(approver, "/approvals");
  await link(approver, /Send “Count”/).click();
  await expect(approver.getByText("3 words").first()).toBeVisible();
  await button(approver, "Approve and run").click();
  await expect(runStatus(page)).toHaveText("Failed");
  await expect(page.getByRole("region", { name: "Step file" })).toContainText("The drawer is stuck");
  await expect(page.getByText(/^Failed at step file after/)).toBeVisible();

  await publish("mended", echoSkill());
  await api(page, "/skills/default/echo/versions/1.0.0/yank", { reason: "Stuck" });
  await button(page, "Resume run").click();
  await expect(runStatus(page)).toHaveText("Succeeded");
  await expect(step("announce")).toContainText("reused");
  await step("count").click();
  await expect(page.getByRole("region", { name: "Step count" })).toContainText(
    /three short words.*"words":3/,
  );
  await step("shorten").click();
  await expect(page.getByText("{{ steps.count.data.words > `99` }}")).toBeInViewport();
  await step("recount").click();
  await expect(page.getByText("This step needs shorten, which was skipped.")).toBeVisible();
  await link(page, "周报/1").click();
  await expect(
    page
      .getByRole("listitem")
      .filter({ has: page.getByRole("link", { name: "announce" }) })
      .last(),
  ).toContainText(/\+[\d.]+ m?s/);
  await expect(link(page, "announce")).toHaveCount(1);
  await button(page, "Mark as completed").click();
  await expect(runStatus(page)).toHaveText("Completed");

  await visit(page, "/skills/default/chain/schedule");
  await page.getByLabel("Time zone").fill("Asia/Shanghai");
  await page.getByLabel("Cron expression").fill("30 8 1 1");
  await expect(page.getByText("Must have five fields")).toBeVisible();
  await page.getByLabel("Cron expression").fill("30 8 1 1 *");
  await expect(page.getByRole("list", { name: "Upcoming runs" })).toContainText(/1 Jan \d+, 08:30/);
  await page.getByLabel("text").fill("two words");
  await button(page, "Create schedule").click();
  await expect(page.getByText("requires the approver or admin role in examples")).toBeVisible();

  await goTo(approver, "Schedules");
  await link(approver, "chain").click();
  await expect(approver.getByText(`Notification to ${emailOf("Avery")}`)).toBeVisible();
  await button(approver, "Grant standing approval").click();
  await button(approver, "Approve runs").click();
  await expect(approver.getByText("Avery approved 12 runs")).toBeVisible();

  await query(databaseUrl, "UPDATE schedules SET next_at = now() - interval '1 second'");
  const statuses = () =>
    query(databaseUrl, "SELECT status FROM runs WHERE schedule_id IS NOT NULL AND step_id IS NULL");
  await expect.poll(statuses).toEqual([{ status: "succeeded" }]);
  await button(approver, "Revoke approval").click();
  await expect(approver.getByText("Each run needs approval.")).toBeVisible();
});
