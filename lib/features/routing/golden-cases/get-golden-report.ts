import { z } from "zod";

import { canSeeSkill, namespaceOf, visibleSkillName } from "@/lib/features/registry/shared/skill-id";
import { readInstanceValue } from "@/lib/platform/database/instance-values";
import { groupBy } from "@/lib/platform/group-by";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import {
  regressionView,
  ROUND_FAILURE,
  unsafeReadOutcomes,
  visibleRegressions,
} from "../internal/golden-outcome";

const MAX_POINTS = 100;
const MAX_CONFUSIONS = 200;

const goldenReport = z.object({
  passed: z.number(),
  total: z.number(),
  /** One point for each round that changed a result, oldest first. */
  history: z.array(z.object({ at: z.date(), passed: z.number(), total: z.number() })),
  /** The failing cases, by the skill that they belong to and the one that they reached. `reached` is null for none. */
  confusions: z.array(
    z.object({
      skill: z.string(),
      reached: messageView.nullable(),
      queries: z.array(z.string()),
      of: z.number(),
    }),
  ),
  flags: z.array(regressionView),
  /** Why these results are out of date, if they are. */
  heldUp: messageView.nullable(),
});

export type GoldenReport = z.output<typeof goldenReport>;

export const getGoldenReport = defineQuery({
  name: "golden.get",
  summary:
    "Get the results of the golden cases: the hit rate over time, the skills that are confused, and the flagged versions.",
  route: "GET /golden",
  permission: "skills.read",
  input: z.object({ namespace: text(64).optional() }),
  output: goldenReport,
  async handle({ namespace }, { db, person }) {
    const namespaces = namespacesWhere(person, "skills.read", namespace);
    const all = await unsafeReadOutcomes(db);
    const outcomes = [...all].filter(([skill]) => namespaces.includes(namespaceOf(skill)));
    const confusions = outcomes.flatMap(([skill, { results }]) => {
      const failed = results.filter(({ passed }) => !passed);
      // Hidden skills share one group, so that they can't be told apart.
      const byReached = groupBy(
        failed,
        ({ leader }) => leader && (canSeeSkill(person, leader) ? leader : "hidden"),
      );
      return Array.from(byReached.values(), (cases) => ({
        skill,
        reached: cases[0]!.leader ? visibleSkillName(person, cases[0]!.leader) : null,
        queries: cases.map(({ query }) => query),
        of: results.length,
      }));
    });

    // A skill has a tally only in rounds that changed its outcome, so a round's totals are running sums.
    const history = await db.$queryRaw<GoldenReport["history"]>`
      SELECT at, (sum(sum(passed)) OVER rounds)::int AS passed, (sum(sum(total)) OVER rounds)::int AS total FROM (
        SELECT at, passed - lag(passed, 1, 0) OVER own AS passed, total - lag(total, 1, 0) OVER own AS total
        FROM golden_tallies WHERE split_part(skill_id, '/', 1) = ANY(${namespaces}) WINDOW own AS (PARTITION BY skill_id ORDER BY at)
      ) changes GROUP BY at WINDOW rounds AS (ORDER BY at) ORDER BY at DESC LIMIT ${MAX_POINTS}`;
    return {
      passed: history[0]?.passed ?? 0,
      total: history[0]?.total ?? 0,
      heldUp: readMessage(await readInstanceValue(db, ROUND_FAILURE)),
      history: history.toReversed(),
      confusions: confusions.toSorted((a, b) => b.queries.length - a.queries.length).slice(0, MAX_CONFUSIONS),
      flags: visibleRegressions(person, all).filter(({ skill }) => namespaces.includes(namespaceOf(skill))),
    };
  },
});
