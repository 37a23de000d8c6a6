import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { newInstance } from "@/lib/testing/command-line";
import { query, startTestPostgres } from "@/lib/testing/postgres";

import { PSEUDO_TAG, pseudoCatalog } from "./pseudo-language";
import { SKILLYARD_SECRET } from "./shared-server";
import { buildWorkerHost } from "./shared-worker";

/** One Postgres for the whole suite, with a template that has the examples, which each test clones. */
export default async function setUp() {
  const postgres = await startTestPostgres();
  await query(postgres.url, "CREATE DATABASE examples");
  const DATABASE_URL = postgres.url.replace(/postgres$/, "examples");
  const instance = await newInstance({ DATABASE_URL, SKILLYARD_SECRET });
  await instance.start(["serve", "--no-worker"]);
  await instance.remove();
  // Left due, the examples' own test cases would keep a core busy throughout every test.
  await query(DATABASE_URL, "UPDATE version_tests SET due_at = NULL");

  await buildWorkerHost();
  const languages = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-languages-"));
  fs.writeFileSync(path.join(languages, `${PSEUDO_TAG}.json`), pseudoCatalog());

  Object.assign(process.env, { TEST_POSTGRES_URL: postgres.url, TEST_LANGUAGES: languages });
  return async () => {
    fs.rmSync(languages, { recursive: true });
    await postgres.stop();
  };
}
