import { expect, test } from "vitest";

import { readLock } from "./skill-lists";

const PROJECT = { dependencies: { "@a/top": "^1", leaf: "^2", alias: "npm:leaf@^1" } };

const pnpm = (version: string, keyOf: (name: string, version: string) => string) => `
lockfileVersion: ${version}
dependencies: { "@a/top": 1.0.0, leaf: { specifier: ^2, version: 2.0.0 }, alias: "${keyOf("leaf", "1.0.0")}" }
packages:
  ${keyOf("@a/top", "1.0.0")}: { resolution: { integrity: sha512-top }, dependencies: { leaf: 1.0.0 } }
  ${keyOf("leaf", "1.0.0")}: {}
  ${keyOf("leaf", "2.0.0")}: {}
`;

const PNPM_9 = `
lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      '@a/top': { specifier: ^1, version: 1.0.0(leaf@1.0.0) }
      leaf: { specifier: ^2, version: 2.0.0 }
      alias: { specifier: 'npm:leaf@^1', version: leaf@1.0.0 }
packages:
  '@a/top@1.0.0': { resolution: { integrity: sha512-top, tarball: 'https://elsewhere.test/top.tgz' } }
snapshots:
  '@a/top@1.0.0(leaf@1.0.0)': { dependencies: { leaf: 1.0.0 } }
  leaf@1.0.0: {}
  leaf@2.0.0: {}
`;

const YARN_1 = `# yarn lockfile v1

"@a/top@^1":
  version "1.0.0"
  resolved "https://elsewhere.test/top.tgz#ab"
  integrity sha512-top
  dependencies:
    leaf ">= 1 < 2"

"alias@npm:leaf@^1", "leaf@>= 1 < 2":
  version "1.0.0"

leaf@^2:
  version "2.0.0"
`;

const YARN_4 = `
__metadata: { version: 8 }
"@a/top@npm:^1": { version: 1.0.0, resolution: "@a/top@npm:1.0.0", dependencies: { leaf: "npm:^1" } }
"alias@npm:leaf@^1, leaf@npm:^1": { version: 1.0.0, resolution: "leaf@npm:1.0.0" }
"leaf@npm:^2": { version: 2.0.0, resolution: "leaf@npm:2.0.0" }
`;

const BUN = `{ "packages": {
  "@a/top": ["@a/top@1.0.0", "", {}, "sha512-top"],
  "@a/top/leaf": ["leaf@1.0.0", "", {}, ""],
  "alias": ["leaf@1.0.0", "", {}, ""],
  "leaf": ["leaf@2.0.0", "", {}, ""],
  "local": ["local@file:../local", {}],
} }`;

test.each([
  ["pnpm-lock.yaml", pnpm("5.4", (name, version) => `/${name}/${version}`)],
  ["pnpm-lock.yaml", pnpm("'6.0'", (name, version) => `/${name}@${version}`)],
  ["pnpm-lock.yaml", PNPM_9],
  ["yarn.lock", YARN_1],
  ["yarn.lock", YARN_4],
  ["bun.lock", BUN],
])("%s (%#) becomes a lock for npm, with no address", (name, text) => {
  const files = Object.entries({ [name]: text, "package.json": JSON.stringify(PROJECT) }).map(
    ([path, each]) => ({
      path,
      bytes: Buffer.from(each),
    }),
  );
  const locked = (version: string) => ({ version, dependencies: {} });
  expect(JSON.parse(readLock("npm", files, ["scripts/a.js"])).dependencies).toEqual({
    "@a/top": {
      version: "1.0.0",
      integrity: text === YARN_4 ? undefined : "sha512-top",
      dependencies: { leaf: locked("1.0.0") },
    },
    leaf: locked("2.0.0"),
    alias: locked("npm:leaf@1.0.0"),
  });
});
