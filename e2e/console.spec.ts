import { EventEmitter, once } from "node:events";
import fs from "node:fs";

import { packZip } from "@/lib/engine/bundle/upload/pack-zip";
import { echoSkill, sourceFiles } from "@/lib/testing/files";
import { query } from "@/lib/testing/postgres";

import {
  api,
  button,
  drop,
  emailOf,
  expect,
  goTo,
  link,
  open,
  PHONE,
  signIn,
  test,
  visit,
  writeFolder,
} from "./fixtures";

test("a link survives signing in, and signing out ends the session", async ({ instance, newBrowser }) => {
  await instance.serve({ worker: false });
  await instance.addUser(emailOf("Vic"), "viewer");
  const page = await newBrowser();
  await open(page, "/skills?tag=text");
  await signIn(page, "Vic", "a wrong guess");
  await expect(page.getByText("Incorrect email address or password.")).toBeVisible();
  await signIn(page, "Vic");
  await expect(page.getByText("2 skills")).toBeVisible();

  await open(page, "/audit");
  await expect(page.getByText("You don't have permission to view this page")).toBeVisible();
  await open(page, "/sign-in?next=//127.0.0.1:9/");
  await expect(page).toHaveURL("/");

  const cookies = await page.context().cookies();
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
  await page.context().addCookies(cookies);
  expect((await api(page, "/skills")).code).toBe("unauthenticated");
});

test("search, rows and the jump menu lead anywhere, and a slow or failed page says so", async ({
  instance,
  databaseUrl,
  signInAs,
}) => {
  await instance.serve({ worker: false });
  const page = await signInAs("Vic", "viewer");
  await visit(page, "/skills");
  await page.keyboard.press("/");
  await page.keyboard.type("count words");
  await expect(page).toHaveURL("/skills?q=count+words");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.getByLabel("Risk").selectOption("High risk");
  await link(page, "Clear filters").click();
  await expect(page.getByRole("searchbox")).toHaveValue("");

  await page.keyboard.press("Control+k");
  await page.getByPlaceholder("Search skills and pages").fill("announce");
  await expect(page.getByRole("dialog").getByRole("option")).toHaveText([/announcement-sender/]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/skills/examples/announcement-sender");

  const server = new EventEmitter();
  const answer = once(server, "answer");
  await page.route(/tab=files/, (route) => answer.then(() => route.continue()));
  await link(page, /^Files/).click();
  await expect(page.getByTestId("progress")).toBeVisible();
  server.emit("answer");
  await expect(page.getByTestId("progress")).toHaveCount(0);

  await goTo(page, "Catalog");
  await button(page, "Favourite examples/word-counter").click();
  await link(page, "Favourites").click();
  await expect(page.locator("tbody tr")).toHaveText([/word-counter/]);
  await page.getByRole("row", { name: "word-counter" }).getByText("1.0.0").click();
  await expect(page).toHaveURL("/skills/examples/word-counter");

  await page.setViewportSize(PHONE.viewport);
  await button(page, "Menu").click();
  await page.getByRole("button", { name: "Jump to…" }).click();
  await page.getByPlaceholder("Search skills and pages").fill("golden");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/routing/golden");
  await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();

  await query(databaseUrl, "ALTER TABLE routes RENAME TO lost_routes");
  await link(page, "Requests").click();
  await expect(page.getByText("This page couldn't be loaded")).toBeVisible();
  await expect(button(page, "Menu")).toBeVisible();
  await query(databaseUrl, "ALTER TABLE lost_routes RENAME TO routes");
  await button(page, "Try again").click();
  await expect(page.getByText("No requests to show")).toBeVisible();
});

test("an admin makes a private namespace, a role in it and a token, and rolls back and yanks a version", async ({
  instance,
  signInAs,
}) => {
  await instance.serve({ worker: false });
  const [admin, viewer] = [await signInAs("Ada", "admin"), await signInAs("Vic", "viewer")];
  await visit(admin, "/settings/namespaces");
  await button(admin, "New namespace").click();
  await admin.getByLabel("Name", { exact: true }).fill("payroll");
  await admin.getByLabel("Private").check();
  await button(admin, "Create namespace").click();
  await link(admin, "API tokens").click();
  await button(admin, "New token").click();
  await admin.getByLabel("Name").fill("laptop");
  await button(admin, "Create token").click();
  const SKILLYARD_TOKEN = await admin.getByRole("dialog").locator("code").innerText();
  const publish = (version: string) =>
    instance.run(["publish", writeFolder(version, echoSkill({ version })), "--namespace", "payroll"], {
      SKILLYARD_TOKEN,
    });
  for (const version of ["1.0.0", "2.0.0"]) expect((await publish(version)).code).toBe(0);
  await button(admin, "Close").click();
  await button(admin, "Revoke").click();
  await button(admin, "Revoke token").click();
  await expect(admin.getByText("You have no tokens")).toBeVisible();
  expect((await publish("3.0.0")).code).toBe(1);

  await visit(viewer, "/skills/payroll/echo");
  await expect(viewer.getByText("We couldn't find this page")).toBeVisible();
  await link(admin, "People").click();
  await admin.getByRole("row", { name: "Vic" }).getByRole("button", { name: "Roles" }).click();
  await admin.getByLabel("Scope").selectOption("Namespace payroll");
  await admin.getByLabel("Operator").check();
  await button(admin, "Save").click();
  await expect(admin.getByText("operator in payroll")).toBeVisible();
  await visit(viewer, "/skills/payroll/echo");
  await expect(link(viewer, "Run")).toBeVisible();

  // An address from when each section was a tab.
  await visit(admin, "/skills/payroll/echo?tab=access");
  await expect(admin).toHaveURL("/skills/payroll/echo?tab=settings&section=access");
  await admin.getByLabel("Approver", { exact: true }).check();
  await button(admin, "Save run access").click();
  await expect(admin.getByText("Only anyone with the approver role can run this skill.")).toBeVisible();
  await visit(viewer, "/skills/payroll/echo");
  await expect(viewer.getByText("Only certain people may run payroll/echo")).toBeVisible();

  await link(admin, "Manage").click();
  await link(admin, "Upload folder").click();
  await expect(admin.getByLabel("Namespace")).toHaveValue("payroll");
  await admin.goBack();
  await link(admin, "Activity").click();
  await link(admin, /^Versions/).click();
  await button(admin, "Make live").click();
  await expect(admin.getByRole("row", { name: "1.0.0" })).toContainText("Live");
  await admin.getByRole("row", { name: "2.0.0" }).getByRole("button", { name: "Yank" }).click();
  await admin.getByLabel("Reason").fill("Miscounts");
  await button(admin, "Yank version").click();
  await expect(admin.getByRole("row", { name: "2.0.0" })).toContainText("Yanked");
});

test("guarantee 12: a skill's text stays text, and a bad upload names its cause", async ({
  instance,
  signInAs,
}) => {
  await instance.serve();
  const page = await signInAs("Ada", "admin");
  const trap = `<img src=x onerror="throw new Error('It ran')"><script>throw new Error('It ran')</script>`;
  const files = {
    ...echoSkill({
      name: "trap",
      description: trap,
      tags: ["<b>"],
      parameters: { note: { type: "string", description: trap } },
    }),
    "SKILL.md": `${trap}\n\n[click](javascript:alert(1)) ![pixel](http://127.0.0.1:9/pixel.png)`,
    "page.html": trap,
    "assets/map.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>throw new Error('It ran')</script></svg>`,
    "references/guide.md": [
      "![Map](../assets/map.svg) [Skip ahead](#路线)",
      "```mermaid\nflowchart LR\n  大门 --> Hives\n```",
      "```mermaid\nflowchart LR\n  Gate -->\n```",
      "Line\n\n".repeat(40),
      "## 路线",
    ].join("\n\n"),
  };
  const folder = writeFolder("uploads", { "notes.zip": "plain text" });
  fs.writeFileSync(
    `${folder}/trap.zip`,
    Buffer.from(await (await packZip(sourceFiles(files))).arrayBuffer()),
  );

  await visit(page, "/publish");
  await drop(page, `${folder}/notes.zip`);
  await expect(page.getByText("notes.zip is damaged, or is not a zip")).toBeVisible();
  await page.getByLabel("Choose archive").setInputFiles(`${folder}/trap.zip`);
  await expect(link(page, "default/trap@1.0.0")).toBeVisible();
  const run = await api(page, "/runs", { skill: "default/trap", input: { note: trap }, waitSeconds: 60 });

  await visit(page, "/settings/namespaces");
  await page.getByRole("row", { name: "default" }).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Allow snippets").check();
  await button(page, "Save").click();
  await expect(page.getByText("Snippets allowed")).toBeVisible();
  const snippet = await api(page, "/skills/default/trap/snippets", { code: `# ${trap}`, waitSeconds: 60 });

  const skill = "/skills/default/trap";
  for (const address of [
    "/skills",
    skill,
    `${skill}?tab=files&file=page.html`,
    `${skill}/run`,
    `/runs/${run.id}`,
    `/runs/${snippet.id}`,
  ]) {
    // A full load, since the server's HTML must escape it too.
    await open(page, address);
    await expect(page.getByRole("main")).toContainText(trap);
    await expect(page.locator("main :is(img, a[href^='javascript'])")).toHaveCount(0);
  }

  await visit(page, `${skill}?tab=files&file=references/guide.md&view=preview`);
  const map = page.getByRole("img", { name: "Map" });
  await expect(map).toHaveJSProperty("naturalWidth", 40);
  const served = await page.request.get((await map.getAttribute("src"))!);
  expect(served.headers()["content-security-policy"]).toContain("sandbox");
  await expect(page.getByRole("img", { name: "Diagram" })).toHaveAttribute(
    "src",
    new RegExp(encodeURI("大门")),
  );
  await expect(page.getByRole("figure", { name: "couldn't be drawn" })).toContainText("Gate -->");
  await link(page, "Skip ahead").click();
  await expect(page.getByRole("heading", { name: "路线" })).toBeInViewport();
});
