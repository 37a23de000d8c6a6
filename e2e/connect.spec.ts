import { newAuthorization } from "@/lib/testing/oauth";

import { violationsOf } from "./axe";
import { api, button, expect, link, open, settled, signIn, submit, test, visit } from "./fixtures";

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

  await test.step("only an admin can block unapproved skills, which the plugin's check then refuses", async () => {
    const check = () =>
      api(page, "/usage/check", { client: "codex", event: "UserPromptSubmit", name: "own", copies: [{}] });
    const admin = await signInAs("Ada", "admin");
    await open(admin, "/connect?client=team");
    await button(admin, "Block unapproved skills").click();
    await submit(admin, "Block unapproved skills").click();
    await expect(button(admin, "Allow unapproved skills")).toBeVisible();
    expect(await check()).toMatchObject({ decision: "block" });

    await link(page, "Whole team").click();
    await expect(page.getByRole("main")).toContainText("blocks every skill that isn't approved");
    await expect(button(page, "Allow unapproved skills")).toBeHidden();

    await button(admin, "Allow unapproved skills").click();
    await expect(button(admin, "Block unapproved skills")).toBeVisible();
    expect(await check()).toEqual({});
  });

  await test.step("an app signs in with OAuth, and is listed with the tokens", async () => {
    const redirect_uri = `${instance.url}/api/health`;
    const data = {
      client_name: "<b>Agent</b>",
      redirect_uris: [redirect_uri],
      token_endpoint_auth_method: "none",
    };
    const metadata = await (await page.request.get("/.well-known/oauth-authorization-server")).json();
    const { client_id } = await (await request.post(metadata.registration_endpoint, { data })).json();
    const { query, exchange } = newAuthorization(client_id, { redirect_uri });

    await page.context().clearCookies();
    await open(page, `${metadata.authorization_endpoint}?${query}`);
    await signIn(page, "Olly");
    await expect(page.getByRole("main")).toContainText(redirect_uri);
    await settled(page);
    await expect(page.getByLabel("Read and run skills")).toBeChecked();
    expect(await violationsOf(page)).toEqual([]);
    await page.getByLabel("Search, read and install skills").check();
    await button(page, "Allow access").click();
    await page.waitForURL(`${redirect_uri}?*`);

    const form = { ...exchange, code: new URL(page.url()).searchParams.get("code")! };
    expect(await (await request.post(metadata.token_endpoint, { form })).json()).toMatchObject({
      scope: "read",
    });
    await open(page, "/settings/tokens");
    await expect(page.getByRole("row", { name: "<b>Agent</b>" })).toContainText("Connected app");
    expect((await page.request.get("/skillyard.tgz")).headers()["content-type"]).toBe("application/gzip");
  });
});
