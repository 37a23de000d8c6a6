import { describe, expect, test } from "vitest";

import { listLanguages, matchLanguage, translatorFor } from "./languages";
import { allOf, anyOf, mapValues, msg, sentences, verbatim } from "./message";
import { readMessage, withoutWording, writeMessage } from "./stored";
import { createTranslator, inEnglish } from "./translator";

const failed = (count, names) =>
  msg("failed", "{count, plural, one {# skill} other {# skills}} failed: {names}.", {
    count,
    names: allOf(names),
  });
const chinese = createTranslator("zh-CN", {
  failed: "{names}等 {count, number} 个技能失败。",
  sentences: "{first}{second}",
});

describe("a message", () => {
  test("is stored once, and worded for each reader", () => {
    const stored = readMessage(writeMessage(failed(1200, ["周报", "月报", "年报"])));
    expect(inEnglish(stored)).toBe("1,200 skills failed: 周报, 月报, and 年报.");
    expect(chinese(stored)).toBe("周报、月报和年报等 1,200 个技能失败。");
    expect(chinese(failed(2, ["a", "b"]))).toContain("a 和 b");
  });

  test("keeps users' text as text", () => {
    const text = "{count} <b>'{x}'</b> #";
    expect(inEnglish(failed(1, [text]))).toBe(`1 skill failed: ${text}.`);
    expect(chinese(verbatim(text))).toBe(text);
    expect(chinese("constructor")).toBe("constructor");
  });

  test("shows its own English once its key is gone, or its translation needs other values", () => {
    expect(chinese(msg("gone", "Ask {name}.", { name: "Pat" }))).toBe("Ask Pat.");
    expect(chinese(msg("failed", "It failed."))).toBe("It failed.");
  });

  test("that 0.1.0 stored as English shows as it is, and keeps its place in a digest", () => {
    const old = readMessage(JSON.stringify("It waits for {approval}."));
    expect([chinese(old), withoutWording(old)]).toEqual([
      "It waits for {approval}.",
      "It waits for {approval}.",
    ]);
  });

  test("gives a digest its key and values, and none of its wording", () => {
    const nested = (english, name) =>
      withoutWording(msg("outer", english, { of: anyOf([msg("inner", english, { name })]) }));
    expect(nested("One {of}", "a")).toEqual(nested("Another {of}", "a"));
    expect(nested("One {of}", "a")).not.toEqual(nested("One {of}", "b"));
  });

  test("is masked at every depth", () => {
    const both = sentences(failed(2, ["hunter2", verbatim("a hunter2")]), null, verbatim("hunter2."));
    const masked = mapValues(both, (text) => text.replace("hunter2", "***"));
    expect(inEnglish(masked)).toBe("2 skills failed: *** and a ***. ***.");
  });
});

describe("a language", () => {
  test.each([
    ["zh-CN,zh;q=0.9,en;q=0.8", "zh-CN"],
    ["zh", "zh-CN"],
    ["zh-Hans-SG", "zh-CN"],
    ["fr, en;q=0.5, zh;q=0.8", "zh-CN"],
    ["en-US,en;q=0.9,zh-CN;q=0.8", "en"],
    ["fr", "en"],
    ["*", "en"],
    ["../x, zh_CN;;", "en"],
    [null, "en"],
  ])("for a browser that asks for %s is %s", (header, tag) => {
    expect(matchLanguage(header)).toBe(tag);
  });

  test("is named in itself, and is English once its file is gone", () => {
    expect(listLanguages()).toEqual([
      { tag: "en", name: "English" },
      { tag: "zh-CN", name: "简体中文" },
    ]);
    expect(translatorFor("fr")).toBe(inEnglish);
  });
});
