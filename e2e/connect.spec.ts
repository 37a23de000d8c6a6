import { button, expect, link, settled, test, visit } from "./fixtures";

test("a token made on the Connect page fills its lines, reaches MCP, and is shown as heard from", async ({
  instance,
  signInAs,
  request,
}) => {
  await instance.serve({ worker: false });
  const page = await signInAs("Olly", "operator");
  await visit(page, "/connect");
  await link(page, "Other MCP").click();
  const lines = page.getByRole("main").locator("ol code");
  await expect(lines).toHaveText([`${instance.url}/api/mcp`, "Authorization: Bearer YOUR_TOKEN"]);
  const client = page.getByRole("listitem").filter({ hasText: "Other MCP client" });
  await expect(client).toContainText("Never connected");

  await settled(page);
  await button(page, "Create token").click();
  await expect(lines.last()).toHaveText(/^Authorization: Bearer sy_\w{40}$/);
  const [address, header] = await lines.allInnerTexts();
  const [name, value] = header!.split(": ");
  const answer = await request.post(address!, {
    headers: { [name!]: value!, accept: "application/json, text/event-stream" },
    data: { jsonrpc: "2.0", id: 1, method: "tools/list" },
  });
  expect([answer.status(), await answer.text()]).toEqual([200, expect.stringContaining('"tools":[{')]);

  // The page follows by itself, and doing so must not lose the token that it shows only once.
  await expect(client).toContainText("Using your token “MCP client”");
  await expect(lines.last()).toHaveText(header!);
  await page.reload();
  await expect(page.getByLabel("Token name")).toHaveValue("MCP client 2");
  await expect(lines.last()).toHaveText("Authorization: Bearer YOUR_TOKEN");
});
