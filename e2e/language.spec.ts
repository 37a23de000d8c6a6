import { PASSWORD } from "@/lib/testing/command-line";

import { button, emailOf, expect, open, settled, test } from "./fixtures";

test("the language that is chosen before signing in stays, and the account's beats the browser's", async ({
  instance,
  newBrowser,
}) => {
  await instance.serve({ worker: false });
  await instance.addUser(emailOf("Lin"), "viewer");
  const page = await newBrowser({ locale: "en-US" });
  const languageFiles: string[] = [];
  page.on("request", (request) => {
    const { pathname } = new URL(request.url());
    if (pathname.startsWith("/api/languages/")) languageFiles.push(pathname);
  });
  const html = page.locator("html");

  await test.step("English needs no language file, and the switch fetches one", async () => {
    await open(page, "/sign-in?next=/settings/account");
    await expect(html).toHaveAttribute("lang", "en");
    expect(languageFiles).toEqual([]);
    await page.getByLabel("Language").selectOption("zh-CN");
    await expect(button(page, "登录")).toBeVisible();
    await expect(html).toHaveAttribute("lang", "zh-CN");
    expect(languageFiles).toEqual(["/api/languages/zh-CN"]);
  });

  await test.step("a wrong password is refused in Chinese, and the right one leads to a Chinese console", async () => {
    await page.getByLabel("邮箱").fill(emailOf("Lin"));
    await page.getByLabel("密码").fill("a wrong guess");
    await button(page, "登录").click();
    await expect(page.getByText("邮箱或密码不正确。")).toBeVisible();
    await page.getByLabel("密码").fill(PASSWORD);
    await button(page, "登录").click();
    await expect(page.getByLabel("界面语言")).toHaveValue("");
    await settled(page);
  });

  await test.step("the account's language holds in an English browser, whose page fetches one file", async () => {
    const saved = page.waitForResponse((response) => "next-action" in response.request().headers());
    await page.getByLabel("界面语言").selectOption("zh-CN");
    await saved;
    await page.context().clearCookies({ name: "skillyard-language" });
    languageFiles.length = 0;
    await open(page, "/settings/account");
    await expect(button(page, "退出登录")).toBeVisible();
    expect(languageFiles).toEqual(["/api/languages/zh-CN"]);

    await page.getByLabel("界面语言").selectOption("跟随浏览器");
    await expect(button(page, "Sign out")).toBeVisible();
    await expect(html).toHaveAttribute("lang", "en");
  });
});
