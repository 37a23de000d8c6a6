import { PASSWORD } from "@/lib/testing/command-line";
import { echoSkill } from "@/lib/testing/files";

import { api, button, emailOf, expect, link, open, settled, signIn, test, writeFolder } from "./fixtures";
import { startIssuer, startMailbox, startTlsProxy } from "./servers";

test("behind a TLS proxy and without passwords, people come in through a real issuer", async ({
  instance,
  newBrowser,
}) => {
  const proxy = await startTlsProxy(instance.url);
  const issuer = await startIssuer(proxy.url);
  const settings = {
    ...issuer.settings,
    SKILLYARD_URL: proxy.url,
    SKILLYARD_OIDC_NAME: "Example ID",
    SKILLYARD_OIDC_ROLES: "finance=approver",
    SKILLYARD_PASSWORDS: "off",
  };
  const server = await instance.start(["serve", "--no-worker"], settings);
  await instance.addUser(emailOf("Ada"), "admin");
  const page = await newBrowser({ baseURL: proxy.url, ignoreHTTPSErrors: true }, [issuer.url]);
  const alert = page.getByRole("main").getByRole("alert");
  const arriveAs = async (sub: string, name: string, claims: object = {}) => {
    issuer.user = { sub, name, email: emailOf(name), email_verified: true, ...claims };
    await page.context().clearCookies();
    await open(page, "/settings/account");
    await button(page, "Continue with Example ID").click();
  };

  await test.step("it refuses a stranger, an address that is not verified, and an answer it didn't ask for", async () => {
    await arriveAs("1", "Bo");
    await expect(alert).toContainText("none of your groups");
    await expect(page.getByLabel("Password")).toHaveCount(0);
    await arriveAs("1", "Ada", { email_verified: false });
    await expect(alert).toContainText("didn't send a verified email");
    await page.goto("/api/auth/callback/oidc?code=made-up&state=made-up");
    await expect(alert).toContainText("Single sign-on failed");
    expect(server.log()).toContain("OAUTH_CALLBACK_ERROR");

    const form = {
      ...(await (await page.request.get("/api/auth/csrf")).json()),
      json: "true",
      email: emailOf("Ada"),
      password: PASSWORD,
    };
    const answer = await page.request.post("/api/auth/callback/credentials", { form });
    expect([answer.status(), decodeURIComponent(await answer.text())]).toEqual([
      401,
      expect.stringContaining("turned off"),
    ]);
  });

  await test.step("a group gives a role, and the way leads back to the page that was asked for", async () => {
    const asking = page.waitForRequest(`${issuer.url}/auth?*`);
    await arriveAs("2", "Bo", { groups: ["finance"] });
    expect([...new URL((await asking).url()).searchParams.keys()]).toEqual(
      expect.arrayContaining(["code_challenge", "state", "nonce"]),
    );
    await expect(page.getByText("approver, via single sign-on")).toBeVisible();
    await expect(page).toHaveURL(`${proxy.url}/settings/account`);
    expect((await page.reload())!.headers()["strict-transport-security"]).toBe("max-age=31536000");
    const cookies = await page.context().cookies(proxy.url);
    expect(cookies.map(({ name }) => name)).toContain("__Secure-next-auth.session-token");
    // The time zone is no secret, and the page's script writes it.
    const fromServer = cookies.filter(({ name }) => name !== "skillyard-time-zone");
    expect(fromServer.filter(({ secure, httpOnly }) => !secure || !httpOnly)).toEqual([]);
  });

  await test.step("changes are taken from the public address, and from no other", async () => {
    await settled(page);
    expect(await api(page, "/tokens", { name: "mine" })).toHaveProperty("token");
    const cookies = await page.context().cookies();
    const sending = page.waitForRequest((request) => "next-action" in request.headers());
    await button(page, "Sign out everywhere").click();
    const action = await sending;
    await expect(page).toHaveURL(`${proxy.url}/sign-in`);
    await page.context().addCookies(cookies);
    expect(await api(page, "/me")).toMatchObject({ code: "unauthenticated" });

    await arriveAs("2", "Bo");
    await expect(page.getByText("No role")).toBeVisible();
    const replay = (origin: string) =>
      page.request.post(action.url(), {
        data: action.postData(),
        headers: { "next-action": action.headers()["next-action"]!, "content-type": "text/plain", origin },
      });
    await replay("https://other.example");
    expect(await api(page, "/me")).toMatchObject({ email: emailOf("Bo") });
    await replay(proxy.url);
    expect(await api(page, "/me")).toMatchObject({ code: "unauthenticated" });
  });

  await test.step("with the issuer gone, the command line lets an admin in", async () => {
    issuer.stop();
    await open(page, (await instance.run(["admin", "sign-in-link", emailOf("Ada")], settings)).stdout);
    await button(page, "Sign in").click();
    await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  });
  proxy.stop();
});

test("a password is changed, forgotten and reset; what a skill holds or writes never runs as a page", async ({
  instance,
  signInAs,
  newBrowser,
}) => {
  const mailbox = await startMailbox();
  await instance.serve({ allowedHost: mailbox.host });
  const page = await signInAs("Ada", "admin");

  await open(page, "/settings/account");
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("a second made-up one");
  await button(page, "Change password").click();
  await expect(page.getByText("Password changed")).toBeVisible();
  expect(await api(page, "/me")).toMatchObject({ email: emailOf("Ada") });

  await page.request.put("/api/v1/mail-server", {
    data: { url: `smtp://${mailbox.host}?from=bot@example.com` },
    headers: { origin: instance.url },
  });
  const other = await newBrowser();
  await open(other, "/sign-in");
  await button(other, "Sign in").click();
  await expect(other.getByText("Enter a valid email address.")).toBeVisible();
  await signIn(other, "Ada");
  await expect(other.getByText("Incorrect email address or password")).toBeVisible();
  await link(other, "Forgot your password?").click();
  await expect(button(other, "Send link")).toBeVisible();
  await other.getByLabel("Email").fill(emailOf("Ada"));
  await button(other, "Send link").click();
  await expect.poll(() => mailbox.texts).toHaveLength(1);
  await open(other, /http\S+/.exec(mailbox.texts[0]!)![0]);
  await other.getByLabel("New password").fill("a third made-up one");
  await button(other, "Set password").click();
  await expect(other.getByRole("heading", { name: "Overview" })).toBeVisible();
  expect(await api(page, "/me")).toMatchObject({ code: "unauthenticated" });
  mailbox.stop();

  await test.step("each page has a nonce of its own, and markup that got into one runs no script", async () => {
    const plain = await (await other.context().browser()!.newContext({ baseURL: instance.url })).newPage();
    const policy = async () => (await plain.goto("/sign-in"))!.headers()["content-security-policy"];
    const first = await policy();
    expect(first).toMatch(/script-src 'nonce-[\w+/=]+' 'strict-dynamic';/);
    expect(await policy()).not.toBe(first);
    const refused = await plain.evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective));
          document.body.insertAdjacentHTML(
            "beforeend",
            `<img src="data:," onerror="document.title = 'ran'">`,
          );
        }),
    );
    expect([refused, await plain.title()]).toEqual(["script-src-attr", "Sign in · Skillyard"]);
    await plain.context().close();
  });

  await test.step("a skill's page is saved and not shown", async () => {
    const html = "<script>document.title = 'ran'</script>";
    const code = `import fs from "node:fs"; export const main = () => fs.writeFileSync("page.html", "${html}") ?? "done";`;
    const folder = writeFolder("echo", { ...echoSkill({ version: "1.0.0" }, code), "page.html": html });
    await instance.run(["publish", folder], { SKILLYARD_TOKEN: await instance.tokenFor(emailOf("Ada")) });
    const { artifacts } = await api(other, "/runs", { skill: "default/echo", input: {}, waitSeconds: 60 });
    const version = "/api/v1/skills/default/echo/versions/1.0.0";
    for (const address of [artifacts[0].url, `${version}/file?path=page.html`]) {
      const response = await other.request.get(address);
      expect(await response.text()).toContain(html);
      expect(response.headers()).toMatchObject({
        "content-type": expect.stringMatching(/^application\/(octet-stream|json)/),
        "content-security-policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
        "x-content-type-options": "nosniff",
      });
    }
    const saving = other.waitForEvent("download");
    await other.evaluate((address) => location.assign(address), artifacts[0].url);
    expect((await saving).suggestedFilename()).toBe("page.html");
  });
});
