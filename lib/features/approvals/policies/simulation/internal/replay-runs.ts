// Decides the last 30 days' runs again under unsaved rules. Requesters have the groups and roles that they have today.

import { attempt, uniq } from "es-toolkit";

import { withSkill } from "@/lib/features/registry/shared/versions";
import { preview as storedPreview } from "@/lib/features/runs/shared/stored-fields";
import { forSnippet } from "@/lib/features/runs/snippets/shared/snippet-version";
import { databaseNow, type Db, type Prisma } from "@/lib/platform/database/database";
import { anyJsonObject, readNullable, readStored } from "@/lib/platform/json/stored-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { DAY_MS } from "@/lib/platform/kernel/days";
import { actingWithToken, toPerson } from "@/lib/platform/kernel/people";
import type { ApiToken } from "@/lib/platform/kernel/token-scope";
import { readMessage } from "@/lib/platform/messages/stored";
import { isTimeout, runWithTimeout } from "@/lib/platform/timeout";

import { limitKeysOf } from "../../shared/daily-limits";
import type { PolicyFacts } from "../../shared/evaluate-policy";
import { evaluateRuleSets, factsBeforePreview, formerRulesOf } from "../../shared/forecast";
import { appliedRule } from "../../shared/policy-rule";
import type { PlacedRule, PolicyHolder } from "../../shared/skill-rules";
import type { SimulationResult } from "../simulation-view";
import { type DraftPolicy, rulesWithDraft } from "./draft-rules";
import { countPastRuns, type PastRunRow, readPastRuns } from "./past-runs";
import { SimulatedLimits } from "./simulated-limits";
import { defaultTerms, Tally } from "./tally";

const DAYS = 30;
const TIME_LIMIT_MS = 20_000;

export async function replayRuns(
  db: Db,
  skills: Prisma.SkillWhereInput,
  { onlyWaiting, ...draft }: DraftPolicy & { onlyWaiting?: boolean },
  timeLimitMs = TIME_LIMIT_MS,
): Promise<SimulationResult> {
  const deadline = performance.now() + timeLimitMs;
  const now = await databaseNow(db);
  const scope = {
    skillIds: (await db.skill.findMany({ where: skills, select: { id: true } })).map(({ id }) => id),
    from: new Date(now.getTime() - DAYS * DAY_MS),
    // Postgres keeps microseconds, which a Date cuts off.
    to: new Date(now.getTime() + 1),
    onlyWaiting,
  };
  const { total, pruned } = await countPastRuns(db, scope);
  const replay = new Replay(draft);
  for await (const rows of readPastRuns(db, scope)) {
    await replay.loadRelations(db, rows);
    // One timeout for the batch is far cheaper than one for each condition.
    const [error] = attempt(() => runWithTimeout(() => rows.forEach((row) => replay.decide(row))));
    if (error && !isTimeout(error)) throw error;
    if (error || performance.now() > deadline) break;
  }
  return { total, pruned, unchecked: Math.max(0, total - pruned - replay.checked), ...replay.tally.result };
}

type VersionFacts = ReturnType<typeof factsBeforePreview>;

class Replay {
  checked = 0;
  readonly tally: Tally;
  readonly #limits = new SimulatedLimits();
  readonly #versions = new Map<
    string,
    { skill: string; rules: PlacedRule[]; facts: VersionFacts; snippetFacts: VersionFacts }
  >();
  readonly #deprecated = new Map<string, PolicyHolder>();
  readonly #people = new Map<string, Person>();
  readonly #tokens = new Map<string, ApiToken>();

  constructor(private readonly draft: DraftPolicy) {
    this.tally = new Tally(draft);
  }

  /** Loads the versions, skills, people and tokens that no earlier batch had. */
  async loadRelations(db: Db, rows: PastRunRow[]): Promise<void> {
    const missing = (
      known: Map<string, unknown>,
      column: "versionId" | "requesterId" | "tokenId" | "redirectedFrom",
    ) => ({
      id: { in: uniq(rows.flatMap((row) => row[column] ?? [])).filter((id) => !known.has(id)) },
    });
    for (const version of await db.version.findMany({
      where: missing(this.#versions, "versionId"),
      ...withSkill,
    }))
      this.#versions.set(version.id, {
        skill: version.skillId,
        rules: rulesWithDraft(version.skill, this.draft),
        facts: factsBeforePreview(version),
        snippetFacts: factsBeforePreview(forSnippet(version, {})),
      });
    for (const token of await db.apiToken.findMany({ where: missing(this.#tokens, "tokenId") }))
      this.#tokens.set(token.id, token);
    for (const skill of await db.skill.findMany({
      where: missing(this.#deprecated, "redirectedFrom"),
      include: { scope: true },
    }))
      this.#deprecated.set(skill.id, skill);
    // Not `loadPeople`, which leaves out those who have been disabled since.
    const users = await db.user.findMany({
      where: missing(this.#people, "requesterId"),
      include: { roles: true },
    });
    const namespaces = users.length > 0 ? await db.namespace.findMany() : [];
    for (const user of users) this.#people.set(user.id, toPerson(user, namespaces));
  }

  decide(row: PastRunRow): void {
    const { id, requesterId, summary, createdAt } = row;
    const { skill, rules, ...version } = this.#versions.get(row.versionId)!;
    const facts = row.isSnippet ? version.snippetFacts : version.facts;
    const former = formerRulesOf(this.#deprecated.get(row.redirectedFrom ?? ""), facts.namespace);
    const token = row.tokenId ? this.#tokens.get(row.tokenId)! : null;
    const requester = actingWithToken(this.#people.get(requesterId)!, token, "api");
    const verdict = evaluateRuleSets(
      { own: rules, former },
      {
        ...facts,
        ...(facts.effects ? {} : previewFactsOf(row)),
        requester,
        input: readStored(anyJsonObject, row.input),
        usedUp: this.#limits.findUsedUp([...rules, ...former], { requesterId, token }, createdAt),
      },
    );
    for (const limitKey of limitKeysOf(verdict))
      this.#limits.record(limitKey, { requesterId, token }, createdAt);
    const actual =
      readNullable(appliedRule, row.rule) ?? defaultTerms(row.preview !== null || facts.isHighRisk);
    this.tally.add(
      { id, skill, summary: readMessage(summary), requester: requester.name, createdAt },
      verdict,
      row.wasDenied ? { ...actual, decision: "deny" } : actual,
    );
    this.checked++;
  }
}

function previewFactsOf(row: PastRunRow): Pick<PolicyFacts, "effects" | "escalation"> {
  const preview = readNullable(storedPreview, row.preview);
  // A run that was denied for its input never had a dry run.
  if (!preview || (row.wasDenied && !preview.complete)) return {};
  const { effects, complete, round } = preview;
  return { effects, escalation: round ? "changed_effect" : complete ? null : "incomplete_preview" };
}
