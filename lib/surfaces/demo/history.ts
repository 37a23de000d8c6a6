// Sixty days of use, written straight into the tables.

import { sortBy } from "es-toolkit";

import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import type { DetailedRun } from "@/lib/features/runs/shared/stored-run";
import { database, type Prisma } from "@/lib/platform/database/database";
import { insertRows } from "@/lib/platform/database/insert-rows";
import { newId, newSecret } from "@/lib/platform/ids";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";

import { type Occurrence, generateOccurrences } from "./occurrences";
import { type PastCall, loadReleases, buildPastRun, type Releases } from "./past-run";
import type { DemoTeam } from "./people";
import type { Random } from "./random";
import {
  type UsagePattern,
  USAGE_PATTERNS,
  LOADS_PER_DAY,
  OTHER_REQUESTS,
  type DemoRequest,
  UNREGISTERED,
} from "./usage-patterns";

const EXAMPLE_LOADS_PER_DAY = 0.5;

/** Lists are ordered by number. Today's real runs and routes are made first, so they start at a high number. */
export async function reserveHistoryNumbers(): Promise<void> {
  await database().$executeRaw`SELECT setval('runs_number_seq', 100000), setval('routes_number_seq', 100000)`;
}

export async function writeHistory(
  team: DemoTeam,
  routeIds: Map<string, string>,
  realRuns: Map<DemoRequest, DetailedRun>,
): Promise<void> {
  const db = database();
  const routes = await db.route.findMany({ where: { id: { in: [...routeIds.values()] } } });
  const examples = await db.skill.findMany({ where: { namespace: "examples" }, orderBy: { id: "asc" } });
  const loadsPerDay = {
    ...Object.fromEntries(examples.map(({ id }) => [id, EXAMPLE_LOADS_PER_DAY])),
    ...LOADS_PER_DAY,
  };
  const history = new History(team, routes, realRuns, await loadReleases());

  const uses = USAGE_PATTERNS.flatMap((pattern) =>
    generateOccurrences(pattern.skill, pattern.perDay).map((occurrence) => ({ pattern, ...occurrence })),
  );
  // In time order, because tickets are numbered as they are created.
  for (const { pattern, ...occurrence } of uses.toSorted((a, b) => +a.at - +b.at))
    history.addSkillUse(pattern, occurrence);
  for (const occurrence of generateOccurrences("requests", 3)) history.addRequest(occurrence);
  for (const [skill, perDay] of Object.entries(loadsPerDay))
    for (const occurrence of generateOccurrences(`loads of ${skill}`, perDay))
      history.addLoad(skill.split("/")[1]!, skill, occurrence);
  for (const name of UNREGISTERED)
    for (const occurrence of generateOccurrences(name, 0.6)) history.addLoad(name, null, occurrence);
  await history.store();
}

class History {
  readonly #runs: NonNullable<ReturnType<typeof buildPastRun>>[] = [];
  readonly #routes: (Prisma.RouteCreateManyInput & { at: Date })[] = [];
  readonly #tasks: Prisma.TaskCreateManyInput[] = [];
  readonly #loads: Prisma.LoadCreateManyInput[] = [];

  constructor(
    private readonly team: DemoTeam,
    private readonly realRoutes: Prisma.RouteCreateManyInput[],
    private readonly realRuns: Map<DemoRequest, DetailedRun>,
    private readonly releases: Releases,
  ) {}

  /** One use of a skill: a route if an agent asked, one or two runs, and often a task around them. */
  addSkillUse(pattern: UsagePattern, { at, isRecent, random }: Occurrence): void {
    const { team } = this;
    const runners = [...team.agents, team.operator, team.support];
    const caller = random.pick(runners.filter((each) => can(each, "runs.start", namespaceOf(pattern.skill))));
    const { failing, samples, followedBy } = pattern;
    const fails = failing !== undefined && random.chance(failing.shares[isRecent ? 1 : 0]);
    const sample = fails ? failing.sample : random.pick(samples);
    const taskId = followedBy || random.chance(0.3) ? `ticket-${4000 + this.#tasks.length}` : null;
    const routeId = caller.token && random.chance(0.7) ? this.#route(caller, sample[0], at, taskId) : null;

    let last = this.#run({ pattern, sample, caller, at, taskId, routeId, fails }, random);
    if (last && followedBy && !fails && random.chance(0.96)) {
      const next = USAGE_PATTERNS.find(({ skill }) => skill === followedBy)!;
      const call = { pattern: next, sample: next.samples[samples.indexOf(sample)]!, at: last.finishedAt };
      last = this.#run({ ...call, caller, taskId, routeId: null, fails: false }, random) ?? last;
    }
    if (!taskId) return;
    const outcome = last?.status === "succeeded" ? "completed" : "failed";
    this.#tasks.push({
      id: taskId,
      requesterId: caller.id,
      status: !last || random.chance(0.04) ? "open" : outcome,
      createdAt: at,
      updatedAt: last?.finishedAt ?? at,
    });
  }

  addRequest({ at, random }: Occurrence): void {
    this.#route(random.pick(this.team.agents), random.pick(OTHER_REQUESTS), at, null);
  }

  addLoad(name: string, skillId: string | null, { at, random }: Occurrence): void {
    const namespace = skillId ? namespaceOf(skillId) : "default";
    const { id: userId, client } = random.pick(
      this.team.agents.filter((agent) => can(agent, "skills.read", namespace)),
    );
    const reporter = client === "claude-code" ? "claude-code-hooks" : client;
    this.#loads.push({ key: newSecret(), userId, name, skillId, client: reporter, at });
  }

  async store(): Promise<void> {
    const numbered = <Row extends object>(rows: Row[], time: keyof Row) =>
      sortBy(rows, [time]).map((row, at) => ({ ...row, number: at + 1 }));
    const runs = this.#runs.map(({ run }) => run);
    const tables = {
      routes: numbered(this.#routes, "at"),
      runs: numbered(runs, "createdAt"),
      approvals: this.#runs.flatMap(({ approval }) => approval ?? []),
      effects: this.#runs.flatMap(({ effects }) => effects),
      tasks: this.#tasks,
      loads: this.#loads,
      input_misses: this.#runs.flatMap(({ miss }) => miss ?? []),
    };
    // One transaction, so that the daily metrics never count a run before its approval exists.
    await database().$transaction(async (tx) => {
      for (const [table, rows] of Object.entries(tables)) await insertRows<object>(tx, table, rows);
      await tx.$executeRaw`
        INSERT INTO approval_decisions (run_id, digest, decider_id, decision, reason, decided_at)
        SELECT run_id, digest, decider_id, decision, reason, decided_at FROM approvals
        WHERE decider_id IS NOT NULL AND run_id = ANY(${runs.map(({ id }) => id)})`;
    });
  }

  #route(caller: Person, request: string, at: Date, taskId: string | null): string {
    const real = this.realRoutes.find((route) => route.request === request)!;
    const id = newId("route");
    this.#routes.push({ ...real, id, at, taskId, requesterId: caller.id, client: caller.client });
    return id;
  }

  #run(call: PastCall, random: Random) {
    const { team, releases } = this;
    const past = buildPastRun(call, { real: this.realRuns.get(call.sample), team, releases, random });
    if (past) this.#runs.push(past);
    return past?.run;
  }
}
