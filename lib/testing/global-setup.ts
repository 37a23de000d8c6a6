import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { generate } from "selfsigned";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string;
    tlsKey: string;
  }
}

/** One Postgres for the whole suite, with a migrated template that each file clones. */
export default async function setUp(project: TestProject) {
  // The sandbox runs its built programs. This does nothing if they are up to date.
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-web"], { stdio: "inherit" });
  const { migrate } = await import("@/lib/platform/database/migrate");
  const { query, startTestPostgres } = await import("./postgres");

  const postgres = await startTestPostgres();
  await query(postgres.url, "CREATE DATABASE migrated");
  await migrate(postgres.url.replace(/postgres$/, "migrated"));
  project.provide("postgresUrl", postgres.url);

  // Node reads this as it starts, so it is set here, before any test's process does.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-tls-"));
  const { private: key, cert } = await generate([{ name: "commonName", value: "Skillyard's tests" }], {
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  fs.writeFileSync((process.env.NODE_EXTRA_CA_CERTS = path.join(folder, "cert.pem")), cert);
  project.provide("tlsKey", key);
  // No test may write to a developer's own data folder.
  fs.mkdirSync((process.env.SKILLYARD_HOME = path.join(folder, "home")));
  return async () => {
    fs.rmSync(folder, { recursive: true });
    await postgres.stop();
  };
}
