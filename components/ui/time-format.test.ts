import { expect, test } from "vitest";

import { translatorFor } from "@/lib/platform/messages/languages";
import { inEnglish } from "@/lib/platform/messages/translator";

import { formatExact, formatRelative, toTimeZone } from "./time-format";

const at = new Date("2027-01-31T20:05:09Z");
const inChinese = translatorFor("zh-CN");

test("an exact time is in the reader's zone and language, and names the zone", () => {
  expect(formatExact(inEnglish, at, "UTC")).toBe("31 Jan 2027, 20:05:09 UTC");
  expect(formatExact(inChinese, at, "Asia/Shanghai")).toBe("2027年2月1日 04:05:09 GMT+8");
});

test("a relative time counts from the given moment", () => {
  const after = (seconds: number) => at.getTime() + seconds * 1000;
  expect(formatRelative(inEnglish, at, after(180))).toBe("3 minutes ago");
  expect(formatRelative(inChinese, at, after(180))).toBe("3分钟前");
  expect(formatRelative(inEnglish, at, after(-1))).toBe("just now");
  expect(formatRelative(inEnglish, at, after(-30))).toBe("in under a minute");
});

test("a missing or unknown time zone is UTC", () => {
  expect(toTimeZone("asia/shanghai")).toBe("Asia/Shanghai");
  for (const name of [undefined, "", "Etc/Unknown", "Mars/Olympus"]) expect(toTimeZone(name)).toBe("UTC");
});
