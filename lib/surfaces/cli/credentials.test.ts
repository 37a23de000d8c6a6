import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { afterAll, expect, test, vi } from "vitest";

const home = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-credentials-"));
afterAll(() => fs.rmSync(home, { recursive: true }));
vi.stubEnv("HOME", home);
vi.stubEnv("XDG_CONFIG_HOME", home);
const { CREDENTIALS_FILE, readCredentials } = await import("./credentials");

function readFrom(text: string) {
  // Never overwrite the developer's own login.
  expect(CREDENTIALS_FILE).toContain(home);
  fs.mkdirSync(path.dirname(CREDENTIALS_FILE), { recursive: true });
  fs.writeFileSync(CREDENTIALS_FILE, text);
  return readCredentials();
}

test("a credentials file without tokens has none", () => {
  expect(readFrom('{"url": "https://example.com"}')).toEqual({
    url: "https://example.com",
    tokens: {},
    grants: {},
  });
});

test.each(["{", '{"tokens": null}', '{"url": 5}'])(
  "a damaged credentials file says what to do: %s",
  (text) => {
    expect(() => readFrom(text)).toThrow("Delete it, and log in again.");
  },
);
