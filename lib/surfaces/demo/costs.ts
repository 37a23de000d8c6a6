// Made-up model calls, with made-up models and prices. The demo calls no model.

import { setBudget } from "@/lib/features/insights/costs/set-budget";
import { setPrices } from "@/lib/features/insights/costs/set-prices";
import type { Purpose } from "@/lib/features/insights/costs/shared/purposes";
import { recordCall } from "@/lib/features/insights/costs/shared/record-call";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { database } from "@/lib/platform/database/database";
import { can } from "@/lib/platform/kernel/access";
import { addDays, today } from "@/lib/platform/kernel/days";
import { execute } from "@/lib/platform/kernel/execute";

import type { DemoTeam } from "./people";
import { Random } from "./random";

const DAYS = 60;
const MODEL = "made-up-chat-model";

/** The skills that the team is improving. */
const SKILLS = [
  "support/tou-su-hui-fu",
  "default/code-review",
  "default/release-notes",
  "finance/month-end-close",
];

/** For each purpose: the share of days that have it, the calls on such a day, and a call's usual tokens. */
const PATTERNS: { purpose: Purpose; share: number; calls: number; input: number; output: number }[] = [
  { purpose: "routing", share: 0.9, calls: 2, input: 2400, output: 60 },
  { purpose: "try", share: 0.5, calls: 2, input: 5200, output: 700 },
  { purpose: "evaluation", share: 0.2, calls: 4, input: 4800, output: 900 },
  { purpose: "wording", share: 0.15, calls: 1, input: 900, output: 350 },
];

export async function addCosts(team: DemoTeam): Promise<void> {
  const db = database();
  await execute(setPrices, team.admin, {
    currency: "USD",
    prices: [{ model: MODEL, input: "3", output: "15" }],
  });
  await execute(setBudget, team.admin, { namespace: "support", monthlyTokens: 1_000_000 });

  const skills = await db.skill.findMany({ where: { id: { in: SKILLS } }, orderBy: { id: "asc" } });
  const [{ day: lastDay }, random] = [await today(db), new Random("costs")];
  const around = (tokens: number) => Math.round(tokens * random.between(0.6, 1.4));
  for (let ago = 0; ago < DAYS; ago++) {
    for (const { purpose, calls, input, output } of PATTERNS.filter(({ share }) => random.chance(share))) {
      const { id: skillId, currentVersionId: versionId } = random.pick(skills);
      const namespace = namespaceOf(skillId);
      const people = purpose === "routing" ? team.agents : [team.admin, team.publisher];
      const { id: personId, client } = random.pick(
        people.filter((each) => can(each, "skills.read", namespace)),
      );
      const scope = {
        purpose,
        namespace,
        personId,
        client,
        ...(purpose !== "routing" && { skillId, versionId }),
      };
      for (let made = 0; made < calls; made++) {
        const call = {
          model: MODEL,
          inputTokens: around(input),
          outputTokens: around(output),
          isEstimated: false,
        };
        await recordCall(db, scope, call, addDays(lastDay, -ago));
      }
    }
  }
}
