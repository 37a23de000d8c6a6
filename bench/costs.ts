// The 30-day Costs page with a hundred thousand model calls, and with a million. Two servers take turns, so that both
// meet the same machine. The daily totals are written as recording each call would have left them.

import pg from "pg";

import { type Instance, newInstance } from "@/lib/testing/command-line";

import { comparePages } from "./compare-pages";

const SIZES = [100_000, 1_000_000];
const [SKILLS, PEOPLE, ROUNDS] = [300, 200, 20];
const EMAIL = "bench@example.com";
const PAGES = ["", "?by=skill", "?by=person", "?skill=default/skill-1"].map(
  (query) => `/usage/costs${query}`,
);

/** A few skills get most calls, and each person may call any, for two purposes and with two models. */
const MADE_UP_CALLS = `
  WITH calls AS MATERIALIZED (
    SELECT current_date - floor(29 * random())::int AS day, 'default/skill-' || floor(power(${SKILLS + 1}, random())) AS skill,
      'usr_' || ceil(${PEOPLE} * random()) AS person, (ARRAY['claude-code', 'codex', 'api', 'console'])[ceil(4 * random())] AS client,
      CASE WHEN random() < 0.9 THEN 'run' ELSE 'try' END AS purpose, CASE WHEN random() < 0.9 THEN 'small' ELSE 'large' END AS model
    FROM generate_series(1, $1::int)
  )
  INSERT INTO daily_tokens (facet, skill_id, day, key, namespace, purpose, model, calls, estimated_calls, input_tokens, output_tokens)
  SELECT facet, skill_id, day, key, 'default', purpose, model, count(*), 0, 2000 * count(*), 300 * count(*)
  FROM calls, LATERAL (VALUES (''), (skill)) scopes (skill_id),
    LATERAL (VALUES ('all'::"Facet", ''), ('person', person), ('client', client), ('version', nullif(skill_id, '') || '@1.0.0')) facets (facet, key)
  WHERE key IS NOT NULL GROUP BY 1, 2, 3, 4, 6, 7 ORDER BY day`;

const MADE_UP_PRICES = `
  INSERT INTO model_prices (model, input, output) VALUES ('small', 0.15, 0.6), ('large', 3, 15);
  INSERT INTO instance_facts VALUES ('currency', 'USD')`;

async function fill(instance: Instance, calls: number): Promise<void> {
  await instance.addUser(EMAIL, "admin");
  await instance.start(["serve"]);
  const postgres = new pg.Client((await instance.run(["admin", "database-url"])).stdout);
  await postgres.connect();
  await postgres.query(MADE_UP_CALLS, [calls]);
  await postgres.query(MADE_UP_PRICES);
  // As autovacuum would have, over the 30 days.
  await postgres.query("VACUUM ANALYZE");
  await postgres.end();
}

const instances = await Promise.all(SIZES.map(() => newInstance()));
try {
  for (const [at, calls] of SIZES.entries()) await fill(instances[at]!, calls);
  await comparePages(instances, { email: EMAIL, pages: PAGES, rounds: ROUNDS, expected: ["Cost per day"] });
} finally {
  await Promise.all(instances.map((instance) => instance.remove()));
}
