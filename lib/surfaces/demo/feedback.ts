import { giveFeedback } from "@/lib/features/feedback/give-feedback";
import { execute } from "@/lib/platform/kernel/execute";

import { agentOf, type DemoTeam } from "./people";

/** Made-up answers, from the console and from agents. */
export async function addFeedback(team: DemoTeam): Promise<void> {
  const { viewer, operator, support, approver } = team;
  const developer = agentOf(team, team.developer);
  for (const [person, skill, helpful, comment] of [
    [developer, "default/code-review", true, "Caught a missing test before the pull request went out."],
    [viewer, "default/code-review", false, "It says nothing about database migrations."],
    [approver, "default/code-review", true],
    [operator, "default/code-review", true],
    [agentOf(team, support), "support/tou-su-hui-fu", true, "语气得体，客户接受了解决方案。"],
    [operator, "support/tou-su-hui-fu", false, "The reply was too long for a chat window."],
    [support, "support/gong-dan-fen-lei", true],
  ] as const)
    await execute(giveFeedback, person, { skill, helpful, comment });
}
