import { violationsOf } from "./axe";
import { button, emailOf, expect, link, PHONE, runStatus, test, visit } from "./fixtures";

test("on a phone, an approver reads the reason, decides without scrolling, and finds the decision again", async ({
  instance,
  signInAs,
}) => {
  await instance.serve();
  const [operator, approver] = [
    await signInAs("Olly", "operator"),
    await signInAs("Avery", "approver", PHONE),
  ];
  const input = { to: [emailOf("Avery")], subject: "Lunch", message: "At noon" };
  const skill = "examples/announcement-sender";
  await visit(operator, `/skills/${skill}/run?input=${encodeURIComponent(JSON.stringify(input))}`);
  await operator.getByLabel("Reason for the approver").fill("<b>Hungry</b>\u202E");
  await button(operator, "Request approval").click();
  await expect(runStatus(operator)).toHaveText("Needs approval");

  await visit(approver, "/approvals");
  await link(approver, /Send “Lunch”/).click();
  await expect(approver.getByText("<b>Hungry</b>‹U+202E›")).toBeVisible();
  for (const name of ["Approve and run", "Reject"])
    await expect(button(approver, name)).toBeInViewport({ ratio: 1 });
  // Approve is off for a moment, and Tab would skip it.
  await expect(button(approver, "Approve and run")).toBeEnabled();
  await button(approver, "Reject").click();
  const field = approver.getByLabel("Reason");
  await expect(field).toBeFocused();
  const [box, bar] = [(await field.boundingBox())!, (await approver.locator("#decision-bar").boundingBox())!];
  expect(box.y + box.height).toBeLessThan(bar.y);
  for (const key of ["N", "o", "Tab", "Tab", "Enter"]) await approver.keyboard.press(key);
  await expect(runStatus(approver)).toHaveText("Rejected");

  const SKILLYARD_TOKEN = await instance.tokenFor(emailOf("Olly"));
  const args = ["run", skill, "--input", JSON.stringify(input), "--reason", "Still hungry", "--json"];
  const again = JSON.parse((await instance.run(args, { SKILLYARD_TOKEN })).stdout);
  await visit(approver, `/approvals?run=${again.id}`);
  await expect(approver.getByText("Still hungry")).toBeVisible();
  await expect(approver.getByText("Requested by Olly. Rejected by Avery.")).toBeVisible();
  await visit(approver, "/approvals/history");
  await expect(approver.getByRole("blockquote")).toHaveText("No");
  expect(await violationsOf(approver)).toEqual([]);
  await approver.getByLabel("Outcome").selectOption("expired");
  await expect(approver.getByText("No matching decisions")).toBeVisible();
  await expect(approver).toHaveURL(/outcome=expired/);
  await visit(approver, "/approvals/history?requester=olly");
  await expect(link(approver, "Clear filters")).toBeVisible();
});
