import { Duplex, PassThrough, Readable } from "node:stream";

import { expect, test } from "vitest";

import { translatorFor } from "@/lib/platform/messages/languages";

import { Calls } from "./calls";
import { Mask } from "./mask";
import { serveChannel } from "./serve-channel";

const SECRET = "a-long-enough-secret";

async function inChinese(error: object): Promise<string | null> {
  const line = Buffer.from(`${JSON.stringify({ type: "error", code: "skill_error", ...error })}\n`);
  const pipe = Duplex.from({ readable: Readable.from([line]), writable: new PassThrough() });
  const calls = new Calls(
    async () => null,
    new AbortController().signal,
    () => {},
  );
  const report = await serveChannel(pipe, calls, new Mask([SECRET]));
  return report && "failure" in report ? translatorFor("zh-CN")(report.failure.message) : null;
}

test("the words around a skill's error are translated, and its file is masked", async () => {
  const place = { file: `${SECRET}.py`, line: 3 };
  expect(await inChinese({ message: "KeyError: 1", place })).toBe("KeyError: 1（[secret].py 第 3 行）");
  expect(await inChinese({ code: "invalid_output", message: "result is NaN" })).toContain("无法转换为 JSON");
});
