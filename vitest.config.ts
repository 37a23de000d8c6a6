import fs from "node:fs";
import path from "node:path";

import { sortBy } from "es-toolkit";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const TESTS = ["lib", "components"].flatMap((folder) =>
  fs
    .readdirSync(path.join(import.meta.dirname, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".test.ts"))
    .map((file) => `${folder}/${file}`),
);

// Importing the product takes longer than many a file's tests, so files share a process. Those that replace a
// module, or set a variable that is read as one loads, get their own.
const ISOLATED = TESTS.filter((file) =>
  /^vi\./m.test(fs.readFileSync(path.join(import.meta.dirname, file), "utf8")),
);

// These download a model, so they keep the machine's proxy and certificates.
const HUB = TESTS.filter((file) => file.endsWith(".hub.test.ts"));
const NETWORK = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
const machineNetwork = Object.fromEntries(
  [...NETWORK, "NODE_EXTRA_CA_CERTS"].map((name) => [name, process.env[name] ?? ""]),
);

// These take long for their size, or mostly wait for the programs that they start. Last, they would leave a core idle.
const SLOWEST =
  /\/(serve|demo|skills|real-clients|access|backup|mysql|examples|guarantee|run-jobs|recover-runs|[\w-]*packages)\.test\.ts$/;

/** Vitest's own order is by size, until a run has told it how long each file takes. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return sortBy(await super.sort(files), [
      // A shared process ends when the next file is another project's.
      ({ project }) => ["hub", "shared", "isolated"].indexOf(project.name),
      ({ moduleId }) => Number(!SLOWEST.test(moduleId)),
    ]);
  }
}

const NEXT_REQUEST = path.join(import.meta.dirname, "lib/testing/next-request.ts");
const resolve = {
  alias: { "@": import.meta.dirname, "next/headers": NEXT_REQUEST, "next/cache": NEXT_REQUEST },
};
const common = {
  // Generous, since they only catch a hang: no test measures speed.
  testTimeout: 240_000,
  hookTimeout: 240_000,
  expect: { poll: { timeout: 60_000, interval: 50 } },
  env: {
    SKILLYARD_SECRET: "a made-up key for tests",
    SKILLYARD_URL: "http://127.0.0.1:3000",
    // What `authInterrupts` in next.config.ts sets.
    __NEXT_EXPERIMENTAL_AUTH_INTERRUPTS: "1",
    // A developer's own must never lead a test to their model or their network.
    SKILLYARD_CHAT_MODEL: "",
    SKILLYARD_EMBEDDING_MODEL: "",
    SKILLYARD_ALLOW_PRIVATE_HOSTS: "",
    SKILLYARD_INSTALL_EARLY: "off",
    SKILLYARD_TEST_PROGRAMS: "off",
    // A well-known import must not lead a test to the real index.
    PIP_NO_INDEX: "1",
    ...Object.fromEntries(NETWORK.map((name) => [name, ""])),
  },
  // Each project would otherwise transform the whole product again, and so would each run.
  experimental: { fsModuleCache: true },
  // As when serving: optimizing Prisma's WebAssembly costs more than it saves.
  execArgv: [
    "--no-deprecation",
    "--liftoff-only",
    // Fewer, larger collections of short-lived objects.
    "--max-semi-space-size=64",
  ],
};

export default defineConfig({
  resolve,
  test: {
    projects: [
      { resolve, test: { ...common, name: "isolated", include: ISOLATED } },
      {
        resolve,
        test: { ...common, name: "shared", include: TESTS, exclude: [...ISOLATED, ...HUB], isolate: false },
      },
      { resolve, test: { ...common, name: "hub", include: HUB, env: { ...common.env, ...machineNetwork } } },
    ],
    globalSetup: "lib/testing/global-setup.ts",
    sequence: { sequencer: SlowestFirst },
    // More than the cores, since many tests wait for a process or a clock.
    maxWorkers: 4,
  },
});
