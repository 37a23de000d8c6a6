import { expect, test } from "vitest";

import { translatorFor } from "@/lib/platform/messages/languages";
import { listOf, msg, verbatim } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { Calls } from "./calls";
import { CallError } from "./channel";
import { failure } from "./failure";
import { Mask } from "./mask";

const SECRET = "a-long-enough-secret";
const mask = new Mask([SECRET]);

function callsAfterTimeout(host: string): Calls {
  const calls = new Calls(
    async () => null,
    new AbortController().signal,
    () => {},
  );
  calls.fail(new CallError("timeout", msg("http_timeout", "{host} did not respond in time.", { host })));
  return calls;
}

test("an uncaught error that quotes a failed call is translated, and its English stays as the skill wrote it", () => {
  const text = "OSError: example.com did not respond in time. (main.py, line 3)";
  const message = callsAfterTimeout("example.com").describeUncaught(text, mask);
  expect(inEnglish(message)).toBe(text);
  expect(translatorFor("zh-CN")(message)).toBe("OSError: example.com 响应超时。 (main.py, line 3)");
});

test("secrets are masked in the failed call's values and around them", () => {
  const message = callsAfterTimeout(SECRET).describeUncaught(
    `${SECRET}: ${SECRET} did not respond in time.`,
    mask,
  );
  expect(message.key).toBe("uncaught_call_error");
  expect(JSON.stringify(message)).not.toContain(SECRET);
});

test.each([
  '{"key":"http_timeout","english":"{host}"}',
  "{host} <b>'{",
  "other.com did not respond in time.",
])("a skill's own error stays text: %s", (text) =>
  expect(callsAfterTimeout("example.com").describeUncaught(text, mask)).toEqual(verbatim(text)),
);

test("a failure's values are truncated, however many there are", () => {
  const wordedLength = (items: string[]) =>
    inEnglish(failure("skill_error", msg("listed", "{items}", { items: listOf(items) })).message).length;
  expect(wordedLength(["a".repeat(2000)])).toBe(2000);
  expect(wordedLength(["a".repeat(50_000)])).toBeLessThan(2100);
  expect(wordedLength(Array(20).fill("a".repeat(1500)))).toBeLessThan(2100);
});
