import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,components}/**/*.test.ts"],
    globalSetup: "lib/testing/global-setup.ts",
    // Generous, since they only catch a hang: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    maxWorkers: 2,
    env: {
      SKILLYARD_SECRET: "a made-up key for tests",
      SKILLYARD_URL: "http://127.0.0.1:3000",
      // A developer's own must never lead a test to their model or their network.
      SKILLYARD_CHAT_MODEL: "",
      SKILLYARD_EMBEDDING_MODEL: "",
      SKILLYARD_ALLOW_PRIVATE_HOSTS: "",
    },
    execArgv: ["--no-deprecation"],
  },
});
