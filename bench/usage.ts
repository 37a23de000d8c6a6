// The 30-day Usage page with a million recorded calls, and with ten million. Two servers take turns, so that both meet
// the same machine. Every call is a row of `runs`, and is counted by the server's own worker.

import { setTimeout as sleep } from "node:timers/promises";

import pg from "pg";

import { withTempFolder } from "@/lib/platform/temp-folder";
import { type Instance, newInstance } from "@/lib/testing/command-line";
import { skillMd, writeFiles } from "@/lib/testing/files";

import { comparePages } from "./compare-pages";

const SIZES = [1_000_000, 10_000_000];
const [SKILLS, PEOPLE, ROUNDS, AT_ONCE] = [300, 200, 40, 100_000];
const EMAIL = "bench@example.com";
const PAGES = ["/usage", "/usage?by=person", "/usage?skill=default/skill-1"];

// Loading is several times quicker without them, and a page that read `runs` could only be slower.
const DROP_KEYS = `DO $$ DECLARE each record; BEGIN
  FOR each IN SELECT conname FROM pg_constraint WHERE conrelid = 'runs'::regclass AND contype = 'f' LOOP
    EXECUTE format('ALTER TABLE runs DROP CONSTRAINT %I', each.conname);
  END LOOP;
  DROP INDEX runs_requester_id_idempotency_key_key, runs_resumed_from_key, runs_schedule_id_number_idx, runs_parent_id_idx,
    runs_requester_id_number_idx, runs_version_id_finished_at_idx, runs_requester_id_task_id_idx, runs_route_id_idx;
END $$`;

const MADE_UP_PEOPLE = `
  INSERT INTO users (id, email, name, password_hash)
  SELECT 'usr_' || n, 'person' || n || '@example.com', 'Person ' || n, '' FROM generate_series(1, ${PEOPLE}) n`;

/** All within the 30 days. A few skills get most calls, each person may call any, and latency spreads widely. */
const MADE_UP_CALLS = `
  INSERT INTO runs (id, origin_id, skill_id, version_id, requester_id, client, status, error_code, is_first_try, input, input_digest, started_at, finished_at)
  SELECT id, id, versions.skill_id, versions.version_id, person, client, (CASE WHEN fails THEN 'failed' ELSE 'succeeded' END)::"RunStatus",
    CASE WHEN fails THEN 'skill_error' END, true, '{}', '', ended - exp(4 + 2 * (random() + random())) * interval '1 ms', ended
  FROM (
    SELECT 'run_' || lpad(n::text, 16, '0') AS id, 'default/skill-' || floor(power(${SKILLS + 1}, random())) AS skill_id,
      'usr_' || ceil(${PEOPLE} * random()) AS person, (ARRAY['claude-code', 'codex', 'api', 'console'])[ceil(4 * random())] AS client,
      random() < 0.05 AS fails, $3::timestamptz - (1 - n::float / $2) * interval '29 days' AS ended
    FROM generate_series($1::int + 1, $1::int + ${AT_ONCE}) n
  ) calls JOIN (SELECT skill_id, id AS version_id FROM versions) versions USING (skill_id)`;

async function fill(instance: Instance, calls: number): Promise<void> {
  await instance.addUser(EMAIL, "admin");
  const token = await instance.tokenFor(EMAIL);
  await instance.start(["serve"]);
  await withTempFolder(async ({ folder }) => {
    const names = Array.from({ length: SKILLS }, (_, n) => `skill-${n + 1}`);
    writeFiles(folder, Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillMd(name)])));
    await instance.run(["publish", folder], { SKILLYARD_TOKEN: token });
  });
  const postgres = new pg.Client((await instance.run(["admin", "database-url"])).stdout);
  await postgres.connect();
  await postgres.query(`${DROP_KEYS}; ${MADE_UP_PEOPLE}`);
  const began = new Date();
  for (let made = 0; made < calls; made += AT_ONCE) await postgres.query(MADE_UP_CALLS, [made, calls, began]);
  while ((await postgres.query("SELECT FROM uncounted LIMIT 1")).rowCount) await sleep(2000);
  const seconds = (Date.now() - began.getTime()) / 1000;
  // As autovacuum would have, over the 30 days.
  await postgres.query("VACUUM ANALYZE");
  await postgres.end();

  const response = await fetch(`${instance.url}/api/v1/stats/days`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const { total } = (await response.json()) as { total: { calls: number } };
  if (total.calls !== calls) throw new Error(`${total.calls} calls were counted, of ${calls}`);
  console.log(`${calls} calls were recorded and counted in ${seconds.toFixed(0)} s`);
}

const instances = await Promise.all(SIZES.map(() => newInstance()));
try {
  for (const [at, calls] of SIZES.entries()) await fill(instances[at]!, calls);
  await comparePages(instances, {
    email: EMAIL,
    pages: PAGES,
    rounds: ROUNDS,
    expected: ["Median latency", "Hit rate"],
  });
} finally {
  await Promise.all(instances.map((instance) => instance.remove()));
}
