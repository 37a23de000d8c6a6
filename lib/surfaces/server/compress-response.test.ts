import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";

import { expect, onTestFinished, test, vi } from "vitest";

import { compressResponse } from "./compress-response";

test("a long compressed stream arrives whole, and piles up no listeners", async () => {
  const warn = vi.spyOn(process, "emitWarning");
  const chunk = randomBytes(50_000).toString("hex");
  const server = http.createServer((request, response) => {
    compressResponse(request, response);
    response.setHeader("content-type", "text/csv");
    const write = (left: number) =>
      left === 0 ? response.end() : response.write(chunk) || response.once("drain", () => write(left - 1));
    write(30);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const response = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  expect([response.headers.get("content-encoding"), (await response.text()) === chunk.repeat(30)]).toEqual([
    "gzip",
    true,
  ]);
  expect(warn).not.toHaveBeenCalled();
});
