import { expect, test } from "vitest";

import { translatorFor } from "@/lib/platform/messages/languages";
import { createTranslator, inEnglish } from "@/lib/platform/messages/translator";

import { describeCron } from "../shared/describe-cron";

test.each([
  ["0 9 * * *", "Every day at 09:00", "每天 09:00"],
  ["30 18 * * mon-fri", "Monday to Friday at 18:30", "每周一至周五 18:30"],
  ["0 9 * * MON", "Every Monday at 09:00", "每周一 09:00"],
  ["0 9 * * 7", "Every Sunday at 09:00", "每周日 09:00"],
  ["5 0 15 * *", "On day 15 of every month at 00:05", "每月 15 日 00:05"],
  ["*/15 * * * *", "Every 15 minutes", "每隔 15 分钟"],
])("%s is described in the reader's language", (cron, english, chinese) => {
  expect([describeCron(cron, inEnglish), describeCron(cron, translatorFor("zh-CN"))]).toEqual([
    english,
    chinese,
  ]);
});

test("a new language gets cronstrue's translation if there is one, and otherwise English", () => {
  const hourly = (language: string) => describeCron("0 * * * *", createTranslator(language, {}));
  expect(["de-AT", "zh-Hans", "is"].map(hourly)).toEqual(["Jede Stunde", "每小时", "Every hour"]);
});
