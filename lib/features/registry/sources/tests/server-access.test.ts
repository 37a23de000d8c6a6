// These only classify addresses, and connect to none.

import { expect, test } from "vitest";

import { addressObstacle, readServerUrl } from "../shared/server-access";

const isRefused = (url: string, addresses: string[], allowances: string[] = []) =>
  addressObstacle(new URL(url), addresses, allowances) !== null;

test.each(
  "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 0.0.0.0 224.0.0.1 :: ::1 ::7f00:1 fd00::1 fe80::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:a00:1::".split(
    " ",
  ),
)("%s is refused, even beside a public address", (address) => {
  expect(isRefused("https://git.example.com/a", ["8.8.8.8", address])).toBe(true);
});

test("a public address is allowed, over HTTPS alone", () => {
  expect(isRefused("https://git.example.com/a", ["8.8.8.8", "2606:4700::1"])).toBe(false);
  expect(isRefused("http://git.example.com/a", ["8.8.8.8"])).toBe(true);
});

test.each([
  ["Git.Example.com", false],
  ["git.example.com:8443", false],
  ["10.1.2.3", false],
  ["10.0.0.0/8", false],
  ["git.example.com:443", true],
  ["example.com", true],
  ["10.2.0.0/16", true],
  ["fd00::/8", true],
])("with the allowance %s, refused is %s", (allowance, refused) => {
  expect(isRefused("https://git.example.com:8443/a", ["10.1.2.3"], [allowance])).toBe(refused);
});

test.each([
  "file:///srv/skills",
  "ssh://example.com/a",
  "git@example.com:a",
  "git://example.com/a",
  "https://me:secret@example.com/a",
])("the server takes no %s", (url) => {
  expect(() => readServerUrl(url)).toThrow("url: Must");
});
