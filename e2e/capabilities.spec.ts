import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

import { echoSkill } from "@/lib/testing/files";

import { violationsOf } from "./axe";
import {
  api,
  button,
  emailOf,
  expect,
  link,
  open,
  PHONE,
  runStatus,
  test,
  visit,
  writeFolder,
} from "./fixtures";

test("an admin makes a skill available, and an approver sees what changed or allows everything", async ({
  instance,
  signInAs,
}) => {
  let payment = "Alice 40";
  const posts: string[] = [];
  const notices: { type: string; data: { url: string } }[] = [];
  const web = http.createServer((request, response) => {
    void text(request).then((body) => {
      if (request.url === "/notices") notices.push(JSON.parse(body));
      else if (request.method === "POST") posts.push(JSON.parse(body).text);
      response.end(payment);
    });
  });
  await once(web.listen(0, "127.0.0.1").unref(), "listening");
  const host = `127.0.0.1:${(web.address() as AddressInfo).port}`;
  await instance.serve({ allowedHost: host });
  const admin = await signInAs("Ada", "admin");
  const passesAxe = async () => expect(await violationsOf(admin)).toEqual([]);

  await instance.addUser(emailOf("Pat"), "publisher");
  const SKILLYARD_TOKEN = await instance.tokenFor(emailOf("Pat"));
  const permissions = {
    allow: ["http.get", "webhook.send"],
    hosts: [host],
    connections: ["chat"],
    secrets: ["TOKEN"],
  };
  const code = `export async function main(_, { webhook }) {
    await webhook.send("chat", { text: "Starting" });
    const payment = await (await fetch("http://${host}")).text();
    await webhook.send("chat", { text: "周报: pay " + payment, key: process.env.TOKEN });
  }`;
  const files = {
    ...echoSkill({ permissions }, code),
    "tests/a.yaml": "[{name: posts twice, expect: {effects: [{target: chat}, {target: chat}]}}]",
  };
  await instance.run(["publish", writeFolder("poster", files)], { SKILLYARD_TOKEN });
  await visit(admin, "/skills/default/echo");
  await expect(
    admin.getByText("The skill needs the connection chat and the secret TOKEN").first(),
  ).toBeVisible();

  await visit(admin, "/settings/connections");
  await button(admin, "New connection").click();
  await admin.getByLabel("Name", { exact: true }).fill("chat");
  await admin.getByLabel("Address").fill(host);
  await button(admin, "Save").click();
  await expect(admin.getByText("Must start with")).toBeVisible();
  await admin.getByLabel("Address").fill(`http://${host}/hooks/made-up`);
  await button(admin, "Save").click();
  await expect(admin.getByText("Webhook at 127.0.0.1")).toBeVisible();
  await expect(admin.getByRole("dialog")).toHaveCount(0);
  await passesAxe();
  await link(admin, "Secrets").click();
  await button(admin, "New secret").click();
  await admin.getByLabel("Name", { exact: true }).fill("TOKEN");
  await admin.getByLabel("Value").fill("made-up token");
  await button(admin, "Save").click();
  await expect(button(admin, "Replace")).toBeVisible();
  await passesAxe();
  for (const address of ["/settings/secrets", "/settings/connections"])
    expect(await (await admin.request.get(address)).text()).not.toContain("made-up");

  await link(admin, "Notifications").click();
  await button(admin, "New webhook").click();
  await admin.getByLabel("Name", { exact: true }).fill("Team");
  await admin.getByLabel("Address").fill(`http://${host}/notices`);
  await button(admin, "Add webhook").click();
  await expect(admin.getByRole("dialog")).toContainText("whsec_");

  await api(admin, "/skills/default/echo/versions/1.0.0/review", { decision: "approve" });
  await visit(admin, "/skills/default/echo?tab=quality&section=tests");
  await expect(admin.getByText("1 of 1 test passed")).toBeVisible();
  await passesAxe();

  const ask = async (...flags: string[]) =>
    JSON.parse((await instance.run(["run", "default/echo", "--json", ...flags], { SKILLYARD_TOKEN })).stdout);
  const [short, whole] = [await ask(), await ask("--fields")];
  expect([short, whole].map(({ approval }) => "fields" in approval.preview.effects[0])).toEqual([
    false,
    true,
  ]);
  const [held, free] = [short.id, whole.id];
  expect(posts).toEqual([]);
  payment = "Bob 40000";
  await admin.setViewportSize(PHONE.viewport);
  // The link that a webhook gets leads to the request, and decides nothing.
  const linkToHeld = () =>
    notices.find(({ type, data }) => type === "approval_needed" && data.url.endsWith(held))?.data.url;
  await expect.poll(linkToHeld).toBeTruthy();
  await open(admin, linkToHeld()!);
  await expect(runStatus(admin)).toHaveText("Needs approval");
  await expect(admin.getByText("Message to the webhook chat")).toHaveCount(2);
  await expect(admin.getByText("周报: pay Alice 40")).toBeVisible();
  await expect(admin.getByText("[secret TOKEN]")).toBeVisible();
  const approveBox = (await button(admin, "Approve and run").boundingBox())!;
  await button(admin, "Approve and run").click();

  // The first post is as approved. The second is held.
  await expect(admin.getByText("The changed effect was not sent.")).toBeInViewport();
  // A second tap in the same place approves nothing, and neither does a double tap on the way to the changes.
  await expect(button(admin, "Review first")).toBeDisabled();
  await admin.mouse.dblclick(approveBox.x + 20, approveBox.y + 20);
  await passesAxe();
  await expect(button(admin, "Review first")).toBeDisabled();
  await button(admin, "Review changes").dblclick();
  await expect(button(admin, "Approve and run")).toBeEnabled();
  const changes = admin.getByRole("table", { name: "What changed" });
  await expect(changes.getByRole("deletion")).toHaveText(["Alice", "40"]);
  await expect(changes.getByRole("insertion")).toHaveText(["Bob", "40000"]);
  const done = admin.locator("section", { has: admin.getByRole("heading", { name: "Already done" }) });
  await expect(done.getByRole("listitem")).toContainText(["Starting"]);
  await expect(button(admin, "Reject")).toBeInViewport();
  await expect(admin.getByLabel("Allow everything")).not.toBeChecked();
  expect(posts).toEqual(["Starting"]);
  await passesAxe();
  await admin.getByLabel("Reason", { exact: true }).fill("Not Bob");
  await button(admin, "Reject").click();
  await expect(runStatus(admin)).toHaveText("Rejected");
  await expect(runStatus(admin)).toBeInViewport();
  await expect(admin.getByText("The run had already performed 1 effect")).toBeVisible();
  await expect(admin.getByText(/nothing was run/i)).toHaveCount(0);

  await link(admin, "Next request").click();
  await expect(admin).toHaveURL(`/approvals?run=${free}`);
  await admin.getByLabel("Allow everything").check();
  await expect(admin.getByText("Nobody will check what this run sends.")).toBeVisible();
  await button(admin, "Approve everything").click();
  await expect(runStatus(admin)).toHaveText("Succeeded");
  expect(posts).toEqual(["Starting", "Starting", "周报: pay Bob 40000"]);
});
