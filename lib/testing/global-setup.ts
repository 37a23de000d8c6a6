import { execFileSync } from "node:child_process";

import pg from "pg";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string;
  }
}

/** One Postgres for the whole suite, with a migrated template that each file clones. */
export default async function setUp(project: TestProject) {
  // The sandbox runs its built programs. This does nothing if they are up to date.
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-web"], { stdio: "inherit" });
  const { migrate } = await import("@/lib/infra/migrate");
  const { startScratchPostgres } = await import("@/lib/infra/scratch-postgres");

  const postgres = await startScratchPostgres();
  const admin = new pg.Client(postgres.url);
  await admin.connect();
  await admin.query("CREATE DATABASE migrated");
  await admin.end();
  await migrate(postgres.url.replace(/postgres$/, "migrated"));
  project.provide("postgresUrl", postgres.url);
  return postgres.stop;
}
