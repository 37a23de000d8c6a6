import fs from "node:fs";

import type { Page } from "@playwright/test";

import { sectionsOf, SKILL_TAB_NAMES, skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { madeUpEvaluationSql } from "@/lib/testing/evaluations";
import { senderSkill, skillMd } from "@/lib/testing/files";
import { query } from "@/lib/testing/postgres";

import { preloadAxe, violationsOf } from "./axe";
import { api, emailOf, expect, open, PHONE, test, writeFolder } from "./fixtures";
import { pseudo, PSEUDO_TAG, readData, untranslatedOn } from "./pseudo-language";

/** The headings of the pages that stand in for another, and would pass in its place. */
const DEAD_ENDS = [
  "Page not found",
  "Access denied",
  "Something went wrong",
  "This page couldn't be loaded",
].map(pseudo);

/** Every page.tsx under app/, those that need a sign-in first. */
function listPages() {
  return fs
    .readdirSync("app", { recursive: true, encoding: "utf8" })
    .filter((file) => /(^|\/)page\.tsx$/.test(file))
    .map((file) => ({
      route: `/${file.replaceAll(/\(\w+\)\/|\/?page\.tsx$/g, "")}`,
      isInConsole: file.startsWith("(console)"),
    }))
    .toSorted((a, b) => Number(b.isInConsole) - Number(a.isInConsole));
}

/** The rules of axe that colours, or what a narrow window hides, can break. The others are checked once, on the wide page. */
const PHONE_RULES = [
  "color-contrast",
  "link-in-text-block",
  "scrollable-region-focusable",
  "button-name",
  "link-name",
  "select-name",
  "label",
  "heading-order",
  "page-has-heading-one",
  "empty-table-header",
  "landmark-unique",
  "region",
];

async function check(page: Page, label: string, rules?: string[]): Promise<void> {
  expect.soft(await violationsOf(page, rules), label).toEqual([]);
  const fits = await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  expect.soft(fits, `${label} fits`).toBe(true);
}

/** Opens each dialog of the page that no earlier page had. */
async function checkDialogs(page: Page, address: string, data: string, seen: Set<string>): Promise<void> {
  const route = new URL(page.url()).pathname;
  for (const trigger of await page.locator("main [aria-haspopup=dialog]:visible:enabled").all()) {
    const name = `${route} ${await trigger.textContent()}`;
    if (seen.has(name)) continue;
    seen.add(name);
    await trigger.click();
    await expect(page.getByRole("dialog")).toBeVisible();
    expect.soft(await untranslatedOn(page, data), `a dialog of ${address}`).toEqual([]);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  }
}

test("every page is translated, passes axe and fits its window: wide and light, and on a phone in the dark", async ({
  databaseUrl,
  instance,
  signInAs,
}) => {
  test.slow();
  await instance.serve();
  const page = await signInAs("Ada", "admin", { locale: PSEUDO_TAG });
  await instance.addUser(emailOf("Pat"), "publisher");
  const SKILLYARD_TOKEN = await instance.tokenFor(emailOf("Pat"));
  const long = senderSkill({
    name: "很长的名字".repeat(4),
    description: "一段很长的描述".repeat(135) + "unbroken".repeat(120),
  });
  const [{ skill }] = JSON.parse(
    (await instance.run(["publish", writeFolder("long", long), "--json"], { SKILLYARD_TOKEN })).stdout,
  );
  const done = await api(page, "/runs", {
    skill: "examples/log-anomaly-extractor",
    input: { log: "ERROR 出错了" },
    waitSeconds: 60,
  });
  const input = { to: [emailOf("Pat")], subject: "停机维护", message: "Tonight" };
  const waiting = await api(page, "/runs", { skill: "examples/announcement-sender", input });
  const chain = await api(page, "/runs", {
    skill: "examples/knowledge-search",
    input: { question: "How do I reset a password?" },
    taskId: "周报/1",
    waitSeconds: 60,
  });
  const schedule = await api(page, "/schedules", {
    skill: "examples/announcement-sender",
    input,
    cron: "30 8 1 1 *",
    timeZone: "Asia/Shanghai",
  });
  expect([done.status, waiting.id, chain.status, schedule.id]).toEqual([
    "succeeded",
    expect.any(String),
    "succeeded",
    expect.any(String),
  ]);

  const report = await api(page, "/reports", {});
  await expect.poll(async () => (await api(page, `/reports/${report.id}`)).madeAt).not.toBeNull();

  const source = await api(page, "/sources", {
    folder: writeFolder("source", { "rota/SKILL.md": skillMd("rota") }),
  });
  await expect.poll(async () => (await api(page, `/sources/${source.id}`)).syncedAt).not.toBeNull();
  const invitation = await api(page, "/invitations", { email: emailOf("Nel"), roles: ["viewer"] });
  await api(page, "/route", { request: "数一数 the words" });
  await page.request.put("/api/v1/collections/default/basics", {
    headers: { authorization: `Bearer ${SKILLYARD_TOKEN}` },
    data: { description: "新人必备", skills: [skill, "examples/csv-to-page", "default/rota@1.0.0"] },
  });

  const asPat = { headers: { authorization: `Bearer ${SKILLYARD_TOKEN}` } };
  const proposal = await page.request
    .post("/api/v1/drafts", { ...asPat, data: { namespace: "default", name: "agenda" } })
    .then((response) => response.json());
  await page.request.put(`/api/v1/drafts/${proposal.id}/proposal`, { ...asPat, data: { title: "会议议程" } });
  await api(page, "/skills/examples/log-anomaly-extractor/feedback", {
    helpful: false,
    comment: "漏掉了警告",
  });

  await query(databaseUrl, madeUpEvaluationSql("eval_1", "examples/log-anomaly-extractor"));

  const example = "/skills/examples/log-anomaly-extractor";
  const sections = SKILL_TAB_NAMES.flatMap(sectionsOf).filter(
    (name) => name !== "review" && name !== "about",
  );
  // A page with no parameter is visited unasked, unless it is here.
  const addressesOf: Record<string, string[]> = {
    "/approvals": ["/approvals", `/approvals?run=${waiting.id}`],
    "/collections/[namespace]/[name]": ["/collections/default/basics"],
    "/collections/[namespace]/[name]/edit": ["/collections/default/basics/edit"],
    "/connect": ["/connect", "/connect?client=share"],
    "/drafts/[id]/evaluate": [`/drafts/${proposal.id}/evaluate`],
    "/evaluations/[id]": ["/evaluations/eval_1"],
    "/drafts/[id]": [`/drafts/${proposal.id}`, `/drafts/${proposal.id}#file=SKILL.md`],
    "/drafts/[id]/proposal": [`/drafts/${proposal.id}/proposal`],
    "/drafts/[id]/try": [`/drafts/${proposal.id}/try`],
    "/join/[secret]": [invitation.url, "/join/no-such"],
    "/runs/[id]": [`/runs/${done.id}`, `/runs/${chain.id}?step=merge`],
    "/schedules/[id]": [`/schedules/${schedule.id}`],
    "/schedules/[id]/edit": [`/schedules/${schedule.id}/edit`],
    "/settings/sources/[id]": [`/settings/sources/${source.id}`],
    "/skill-audit/[id]": [`/skill-audit/${report.id}`],
    "/skill-audit/[id]/[namespace]/[slug]": ["/skill-audit/latest/examples/word-counter"],
    "/skills/[namespace]/[slug]": [
      "/skills/examples/csv-to-page",
      ...sections.map((name) => skillPageUrl("examples/log-anomaly-extractor", name)),
      `/skills/${skill}`,
      `/skills/${skill}?tab=files&section=findings`,
      "/skills/no/such",
    ],
    "/settings/namespaces/[name]/approval-policy": ["/settings/namespaces/examples/approval-policy"],
    "/skills/[namespace]/[slug]/approval-policy": [`${example}/approval-policy`],
    "/skills/[namespace]/[slug]/edit": [`${example}/edit`],
    "/skills/[namespace]/[slug]/run": ["/skills/examples/announcement-sender/run"],
    "/skills/[namespace]/[slug]/schedule": ["/skills/examples/announcement-sender/schedule"],
    "/skills/[namespace]/[slug]/try": [`${example}/try`],
    "/settings/people": ["/settings/people", "/settings/people?groups=true"],
    "/tasks": ["/tasks", `/tasks?id=${encodeURIComponent("周报/1")}`],
  };
  const pages = listPages();
  const unvisited = pages.filter(({ route }) => route.includes("[") && !addressesOf[route]?.length);
  expect(unvisited, "Give each of these pages an address above").toEqual([]);

  const [data, seenDialogs] = [await readData(databaseUrl), new Set<string>()];

  await preloadAxe(page);
  const wide = page.viewportSize()!;
  for (const { route, isInConsole } of pages) {
    if (!isInConsole) await page.context().clearCookies();
    for (const address of addressesOf[route] ?? [route]) {
      // Loaded once, on the phone: a chart takes a moment to shrink, but one that has yet to grow fits all the same.
      await page.setViewportSize(PHONE.viewport);
      await page.emulateMedia({ colorScheme: "dark" });
      await open(page, address);
      await expect(page.locator("html")).toHaveAttribute("lang", PSEUDO_TAG);
      if (!address.endsWith("such"))
        expect.soft(DEAD_ENDS, address).not.toContain(await page.locator("h1").innerText());
      await check(page, `${address}, on a phone`, PHONE_RULES);
      await page.setViewportSize(wide);
      await page.emulateMedia({ colorScheme: "light" });
      await check(page, `${address}, wide`);
      expect.soft(await untranslatedOn(page, data), address).toEqual([]);
      await checkDialogs(page, address, data, seenDialogs);
    }
  }
});
