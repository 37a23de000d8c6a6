// What Postgres writes for a run that prints for half a minute, and what a reader who follows it is sent.

import { setTimeout as sleep } from "node:timers/promises";

import { type Build, withBuilds } from "./builds";
import { printHeading, printRow } from "./timing";

const [LINES, LINE_BYTES, SECONDS] = [3000, 282, 30];
/** The text is random, so that compression doesn't hide what is written. */
const CODE = `import base64, os, time
def main(request):
    for _ in range(${LINES}):
        print(base64.b64encode(os.urandom(${LINE_BYTES})).decode()[:${LINE_BYTES - 1}])
        time.sleep(${SECONDS / LINES})
`;

/** As a run's page does. 0.1.0 can only read the whole run again. Answers the bytes received. */
async function follow(build: Build, id: string): Promise<number> {
  let [bytes, digest, logFrom] = [0, "", 0];
  async function ask<Answer>(route: string): Promise<Answer> {
    const answer = await build.rest<Answer>(`GET /runs/${id}${route}`);
    bytes += JSON.stringify(answer).length;
    return answer;
  }
  for (; ; await sleep(500)) {
    if (!build.isBaseline) {
      const news = await ask<{ digest: string; log: string }>(
        `/changes?digest=${digest}&logFrom=${logFrom}&waitSeconds=20`,
      );
      logFrom += news.log.length;
      if (news.digest === digest) continue;
      ({ digest } = news);
    }
    const { finishedAt, log } = await ask<{ finishedAt: string | null; log: string }>("");
    logFrom = log.length;
    if (finishedAt && log.length !== LINES * LINE_BYTES) throw new Error(`The log has ${log.length} bytes`);
    if (finishedAt) return bytes;
  }
}

async function measure(build: Build): Promise<{ written: number; sent: number }> {
  await build.publish({
    "skill.yaml": "name: talker\ndescription: Prints.\nexecutor:\n  timeout_seconds: 120\n",
    "executor.py": CODE,
  });
  return build.withPostgres(async (postgres) => {
    const position = async () =>
      Number((await postgres.query("SELECT pg_current_wal_insert_lsn() - '0/0' AS bytes")).rows[0].bytes);
    const before = await position();
    const { id } = await build.rest<{ id: string }>("POST /runs", { skill: "default/talker", input: {} });
    const sent = await follow(build, id);
    return { written: (await position()) - before, sent };
  });
}

export function compareLogs(): Promise<void> {
  return withBuilds(async (builds) => {
    const results = await Promise.all(builds.map(measure));
    printHeading(`A log of ${(LINES * LINE_BYTES) / 1000} kB, printed over ${SECONDS} s`);
    printRow(
      "Written to Postgres's write-ahead log",
      "MB",
      results.map(({ written }) => written / 1e6),
    );
    printRow(
      "Sent to a reader who follows the run",
      "MB",
      results.map(({ sent }) => sent / 1e6),
    );
  });
}
