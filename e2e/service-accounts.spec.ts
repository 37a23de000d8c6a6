import { button, expect, link, settled, test, visit } from "./fixtures";

test("an admin creates a service account and its token, and disables it", async ({ instance, signInAs }) => {
  await instance.serve({ worker: false });
  const page = await signInAs("Ada", "admin");
  await visit(page, "/settings/people?serviceAccounts=true");
  await button(page, "New service account").click();
  await page.getByLabel("Name", { exact: true }).fill("release-ci");
  await button(page, "Create service account").click();
  await expect(page.getByText("release-ci (service account)")).toBeVisible();

  await link(page, "Tokens").click();
  await expect(page.getByText("No tokens")).toBeVisible();
  await settled(page);
  await button(page, "New token").click();
  await page.getByLabel("Name", { exact: true }).fill("production");
  await button(page, "Create token").click();
  const token = await page.getByText(/^sy_/).innerText();
  const getSelf = () => fetch(`${instance.url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await getSelf()).json()).toMatchObject({ email: "release-ci@service-account.invalid" });
  await page.keyboard.press("Escape");
  await expect(page.getByText("Created by Ada")).toBeVisible();

  await visit(page, "/settings/people?serviceAccounts=true");
  await page.getByRole("button", { name: "Disable" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Disable" }).click();
  await expect(page.getByText("Disabled", { exact: true })).toBeVisible();
  expect((await getSelf()).status).toBe(401);
});
