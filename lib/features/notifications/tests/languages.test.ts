import { expect, test } from "vitest";

import { createInvitation } from "@/lib/features/identity/invitations/create-invitation";
import { setLanguage } from "@/lib/features/identity/set-language";
import { rememberBrowserLanguage } from "@/lib/features/identity/shared/browser-language";
import { notFound } from "@/lib/platform/errors/errors";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { addWebhook, deliver, tell } from "@/lib/testing/notifications";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, cookieFor, rest } from "@/lib/testing/rest";
import { startMail } from "@/lib/testing/servers";

import { listNotifications } from "../list-notifications";
import { setMailServer } from "../set-mail-server";

withDatabase();

test("one notification reaches each person and webhook in its own language", async () => {
  const [mail, admin] = [await startMail(), await addPerson("admin")];
  const [chose, browses] = [await addPerson("approver"), await addPerson("approver")];
  await execute(setMailServer, admin, { url: mail.url });
  await execute(setLanguage, chose, { language: "zh-CN" });
  await rememberBrowserLanguage({ ...browses, language: "zh-CN" });
  const [english, chinese] = [await addWebhook(), await addWebhook({ language: "zh-CN", format: "wecom" })];
  await tell({ title: notFound("周报") }, admin, chose, browses);
  await execute(createInvitation, admin, {
    email: "new@example.com",
    roles: ["operator"],
    language: "zh-CN",
  });
  await deliver();

  const mailTo = (email) => mail.received.find(({ recipients }) => recipients.includes(email));
  expect([admin, chose, browses].map(({ email }) => mailTo(email).subject)).toEqual([
    "周报 was not found.",
    "未找到 周报。",
    "未找到 周报。",
  ]);
  expect(mailTo(chose.email).text).toContain("管理邮件通知");
  expect(mailTo("new@example.com").text).toContain("所有命名空间的操作员");
  expect(english.bodies()[0].data.title).toBe("周报 was not found.");
  expect(chinese.bodies()[0].text.content).toMatch(/^未找到 周报。\n在 Skillyard 中打开/);
  const { items } = await execute(listNotifications, { ...admin, language: "zh-CN" }, {});
  expect(items[0].title).toBe("未找到 周报。");
});

test("the API stays English, except for the console's own calls", async () => {
  const person = await addPerson("viewer");
  await execute(setLanguage, person, { language: "zh-CN" });
  const [cookie, token] = [await cookieFor(person), bearer(await tokenFor(person))];
  const asConsole = { "accept-language": "zh-CN", "x-skillyard-console": "1" };
  const problemFor = async (headers) => (await rest(headers, "GET /skills/default/none")).body;
  const english = {
    code: "not_found",
    reason: "not_found",
    params: { name: "default/none" },
    detail: "default/none was not found.",
  };

  expect(await problemFor({ ...token, ...asConsole })).toMatchObject(english);
  expect(await problemFor({ ...cookie, "accept-language": "zh-CN" })).toMatchObject(english);
  expect(await problemFor({ ...cookie, ...asConsole, "accept-language": "en" })).toMatchObject({
    ...english,
    detail: "未找到 default/none。",
  });
  await expect(execute(setLanguage, person, { language: "fr" })).rejects.toThrow("en, zh-CN");
});
