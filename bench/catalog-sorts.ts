// The catalog page in each order at 10,000 skills, beside the same page in its default order.

import pg from "pg";

import { skillMd } from "@/lib/testing/files";
import { signIn } from "@/lib/testing/sign-in";

import { median, withServer } from "./server";

const [SKILLS, ROUNDS] = [10_000, 21];
const QUERIES = ["", "sort=name", "sort=recency", "sort=use", "sort=success", "only=recent"];

/** Skill n is used on a day with a chance of $1 / n, so the first $1 skills are used every day. */
const MADE_UP_USAGE = `
  INSERT INTO daily_figures (facet, skill_id, day, key, namespace, counts, people)
  SELECT 'all', 'default/skill-' || n, day, '', 'default', jsonb_build_object('calls', calls, 'succeeded', calls - calls % 3), B'1'
  FROM (
    SELECT n, current_date - ago AS day, ceil(50 * random())::int AS calls, random() AS chance
    FROM generate_series(1, ${SKILLS}) n, generate_series(0, 29) ago
  ) days WHERE chance < $1::float / n ON CONFLICT DO NOTHING`;

const MADE_UP_LOADS = `
  INSERT INTO loads (key, user_id, name, skill_id, client)
  SELECT n, (SELECT id FROM users), 'skill', 'default/skill-' || n % 500 + 1, 'codex' FROM generate_series(1, 20000) n`;

await withServer(async ({ instance, publish }) => {
  const names = Array.from({ length: SKILLS }, (_, n) => `skill-${n + 1}`);
  await publish(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillMd(name)])));
  const cookie = await signIn(instance.url, "bench@example.com");
  const postgres = new pg.Client((await instance.run(["admin", "database-url"])).stdout);
  await postgres.connect();
  await postgres.query(MADE_UP_LOADS);

  for (const usedDaily of [300, SKILLS]) {
    await postgres.query(MADE_UP_USAGE, [usedDaily]);
    await postgres.query("VACUUM ANALYZE");
    const times = new Map(QUERIES.map((query) => [query, new Array<number>()]));
    for (let round = 0; round < ROUNDS; round++) {
      for (const [query, each] of times) {
        const began = performance.now();
        const page = await (await fetch(`${instance.url}/skills?${query}`, { headers: { cookie } })).text();
        each.push(performance.now() - began);
        if (!page.includes("/skills/default/skill-")) throw new Error(`?${query} listed no skill`);
      }
    }
    for (const [query, each] of times) {
      const ratio = (median(each) / median(times.get("")!)).toFixed(2);
      console.log(
        `${usedDaily} skills used daily, /skills?${query}: ${median(each).toFixed(0)} ms, ${ratio} times the default's`,
      );
    }
  }
  await postgres.end();
});
