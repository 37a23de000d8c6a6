import { expect, test } from "vitest";

import { readGitLocation } from "./location";

test.each([
  [
    "https://example.com/team/skills.git",
    { url: "https://example.com/team/skills.git", ref: null, path: null },
  ],
  [
    "git@example.com:team/skills.git#release/2:./a/b/",
    { url: "git@example.com:team/skills.git", ref: "release/2", path: "a/b" },
  ],
  [
    "https://example.com/team/skills/tree/main/%E5%80%BC%E7%8F%AD+",
    { url: "https://example.com/team/skills", ref: "main", path: "值班+" },
  ],
  [
    "https://example.com/a/b/c/-/blob/v1/pdf/SKILL.md?plain=1#L3",
    { url: "https://example.com/a/b/c", ref: "v1", path: "pdf" },
  ],
])("%s", (given, location) => {
  expect(readGitLocation(given)).toEqual(location);
});

test.each([
  ["--upload-pack=touch x", {}, "url"],
  ["ext::sh -c x", {}, "url"],
  ["ssh://-oProxyCommand=x/a", {}, "url"],
  ["/srv/skills", {}, "url"],
  ["https://example.com/a", { ref: "--upload-pack=x" }, "ref"],
  ["https://example.com/a", { ref: "main:refs/heads/x" }, "ref"],
  ["https://example.com/a", { path: "../up" }, "path"],
])("%s with %j is refused", (given, stated, field) => {
  expect(() => readGitLocation(given, stated)).toThrow(`${field}: Must be`);
});
