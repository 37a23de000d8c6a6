// A team's data: skills as long as real ones, and a month of runs.

import { withTempFolder } from "@/lib/platform/temp-folder";
import { skillMd } from "@/lib/testing/files";

import { type Sample, writeSkills } from "../real-sized";
import { FUNCTION, INPUT } from "../server";
import type { Build } from "./builds";
import { timed } from "./timing";

export const RUNNABLE = "default/count-words";
const PEOPLE = 50;

const MADE_UP_PEOPLE = `
  INSERT INTO users (id, email, name, password_hash)
  SELECT 'usr_' || n, 'person' || n || '@example.com', 'Person ' || n, '' FROM generate_series(1, ${PEOPLE}) n`;

/** Copies of one real run, whatever columns a build has. A few skills get most of them. */
const COPIED_RUNS = `
  INSERT INTO runs
  SELECT copy.* FROM (
    SELECT 'run_' || lpad(n::text, 16, '0') AS id, 'default/skill-' || floor(power($2, random())) - 1 AS skill_id,
      'usr_' || ceil(${PEOPLE} * random()) AS requester_id, now() - (1 - n::float / $1) * interval '29 days' AS at
    FROM generate_series(1, $1::int) n
  ) made
  JOIN versions USING (skill_id), (SELECT runs AS original FROM runs LIMIT 1) real_run,
  jsonb_populate_record(original, jsonb_build_object(
    'id', made.id, 'origin_id', made.id, 'number', nextval('runs_number_seq'), 'skill_id', skill_id,
    'version_id', versions.id, 'requester_id', made.requester_id, 'token_id', null,
    'created_at', at, 'started_at', at, 'finished_at', at + exp(4 + 3 * random()) * interval '1 ms'
  )) copy`;

const COPIED_VERSIONS = `
  INSERT INTO versions
  SELECT copy.* FROM generate_series(1, $2::int - 1) n, (SELECT versions AS original FROM versions WHERE skill_id = $1) real_version,
    jsonb_populate_record(original, jsonb_build_object('id', 'ver_' || lpad(n::text, 16, '0'), 'number', '0.' || n || '.0')) copy
  ON CONFLICT DO NOTHING`;

/** Answers the id of a skill that has this many versions. */
export async function addVersions(build: Build, count: number): Promise<string> {
  const id = "default/often-changed";
  await build.publish({ "SKILL.md": skillMd("often-changed") });
  await build.withPostgres((postgres) => postgres.query(COPIED_VERSIONS, [id, count]));
  return id;
}

/** Answers the milliseconds that `skillyard publish` took on each build. One finishes before the next begins. */
export function publishSkills(builds: Build[], samples: Sample[], count: number): Promise<number[]> {
  return withTempFolder(async ({ folder }) => {
    await writeSkills(folder, samples, count);
    const times = [];
    for (const build of builds) {
      times.push(await timed(() => build.cli(["publish", folder])));
      console.log(`${build.label}: background work took ${(await build.untilIdle()).toFixed(0)} s of CPU`);
    }
    return times;
  });
}

/** Answers the id of the one run that is real. */
export async function addRuns(build: Build, runs: number, skills: number): Promise<string> {
  await build.publish({
    "skill.yaml": "name: count-words\ndescription: Counts words.\n",
    "executor.py": FUNCTION,
  });
  const { id } = await build.rest<{ id: string }>("POST /runs", {
    skill: RUNNABLE,
    input: INPUT,
    waitSeconds: 60,
  });
  await build.withPostgres(async (postgres) => {
    await postgres.query(MADE_UP_PEOPLE);
    await postgres.query(COPIED_RUNS, [runs, skills]);
    do await build.untilIdle();
    while ((await postgres.query("SELECT FROM uncounted LIMIT 1")).rowCount);
    // As autovacuum would have, over the month.
    await postgres.query("VACUUM ANALYZE");
  });
  return id;
}
