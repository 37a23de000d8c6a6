import { reportInstalls } from "@/lib/features/agents/installs/report-installs";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { sha256 } from "@/lib/platform/digest";
import { execute } from "@/lib/platform/kernel/execute";

import { publishUpdate } from "./catalog";
import type { DemoTeam } from "./people";

/** Several people have skills installed. One has not updated since a version was yanked. */
export async function addHolders(team: DemoTeam): Promise<void> {
  const { skill, version: yanked } = await publishUpdate(team, "support/tou-su-hui-fu");
  await execute(yankVersion, team.publisher, { skill, version: yanked, reason: "会承诺未经批准的赔偿。" });
  for (const [person, client, version] of [
    [team.developer, "codex", "1.0.0"],
    [team.developer, "cursor", "1.0.0"],
    [team.operator, "claude-code", "1.0.0"],
    [team.publisher, "claude-code", "1.0.0"],
    [team.support, "claude-code", yanked],
  ] as const)
    await execute(reportInstalls, person, {
      place: sha256(`${person.email} ${client}`),
      client,
      skills: [
        { skill, version },
        { skill: "support/address-checker", version: "1.0.0" },
      ],
    });
}
