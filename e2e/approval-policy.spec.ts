import { setGroup } from "@/lib/features/identity/groups/set-group";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { echoSkill } from "@/lib/testing/files";

import { violationsOf } from "./axe";
import { api, button, emailOf, expect, PHONE, runStatus, test, visit, writeFolder } from "./fixtures";

test("an admin builds the refund policy in the form, and each of its rules decides a run", async ({
  instance,
  signInAs,
}) => {
  const folder = writeFolder(
    "refund",
    echoSkill(
      {
        name: "refund",
        parameters: { amount: { type: "number", required: true } },
        permissions: { allow: ["inbox.send"] },
      },
      `export const main = ({ amount }, { inbox }) => inbox.send("${emailOf("Olly")}", "Refunded " + amount);`,
    ),
  );
  await instance.serve();
  const [ada, fay, olly] = await Promise.all([
    signInAs("Ada", "admin"),
    signInAs("Fay", "approver", PHONE),
    signInAs("Olly", "operator"),
  ]);
  const SKILLYARD_TOKEN = await instance.tokenFor(emailOf("Ada"));
  const [{ skill, version }] = JSON.parse(
    (await instance.run(["publish", folder, "--json"], { SKILLYARD_TOKEN })).stdout,
  );
  await api(fay, `/skills/${skill}/versions/${version}/review`, { decision: "approve" });
  await execute(setGroup, COMMAND_LINE, { name: "finance", members: [emailOf("Ada"), emailOf("Fay")] });

  await visit(ada, `/skills/${skill}/approval-policy`);
  async function addRule(decision: string, ...conditions: [comparison: string, value: string][]) {
    await button(ada, "Add rule").click();
    for (const [label, value] of conditions) {
      await button(ada, "Add condition").click();
      await ada.getByLabel("Comparison").last().selectOption({ label });
      await ada.getByLabel("Value").last().fill(value);
    }
    await ada.getByLabel("Decision").selectOption(decision);
    if (decision === "ask") await ada.getByLabel("finance").check();
  }
  await addRule("allow", ["is more than", "0"], ["is less than", "100"]);
  await ada.getByLabel("Daily limit").fill("50");
  await addRule("ask", ["is at most", "10000"]);
  await addRule("ask", ["is at most", "100000"]);
  await ada.getByLabel("Approvals needed").fill("3");
  await addRule("deny");
  await button(ada, "Save policy").click();
  await expect(ada.getByLabel("Approvals needed")).toBeFocused();
  expect(await violationsOf(ada)).toEqual([]);
  await ada.getByLabel("Approvals needed").fill("2");
  await button(ada, "Save policy").click();
  await expect(ada.getByText("Policy saved")).toBeVisible();

  const start = (amount: number) => api(olly, "/runs", { skill, input: { amount }, waitSeconds: 60 });
  const [small, medium, huge] = await Promise.all([start(5), start(100), start(100_001)]);
  expect([small.status, medium.status]).toEqual(["succeeded", "waiting_approval"]);
  await visit(olly, `/runs/${huge.id}`);
  await expect(olly.getByText(`Rule 4 of the approval policy of ${skill} denies this run.`)).toBeVisible();
  await visit(fay, `/approvals?run=${medium.id}`);
  await button(fay, "Approve and run").click();
  await expect(runStatus(fay)).toHaveText("Succeeded");

  await visit(olly, `/skills/${skill}/run`);
  await olly.getByLabel("amount").fill("50000");
  await expect(olly.getByText("will need approval from 2 different people from finance")).toBeVisible();
  await button(olly, "Request approval").click();
  await expect(runStatus(olly)).toHaveText("Needs approval");
  await visit(fay, olly.url());
  await button(fay, "Approve").click();
  await expect(fay.getByText("Approved by Fay (1 of 2).")).toBeVisible();
  await expect(olly.getByText("Ada can approve this run.")).toBeVisible();

  await button(ada, "Test on past runs").click();
  await expect(ada.getByText("0 of 4 runs would have been decided differently.")).toBeVisible();
  await visit(ada, olly.url());
  await button(ada, "Approve and run").click();
  await expect(runStatus(olly)).toHaveText("Succeeded");
});
