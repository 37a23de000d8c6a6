import { z } from "zod";

import { describeGate, gateView } from "@/lib/kernel/gate";
import { defineQuery } from "@/lib/kernel/operation";
import { skillReference } from "@/lib/registry/skill-id";
import { unsafeFindVersion } from "@/lib/registry/versions";

import { decisionObstacle } from "./approval-rule";
import { needsApproval, startObstacle } from "./start-rule";

export const getStartOptions = defineQuery({
  name: "runs.getStartOptions",
  summary: "Say whether you can run a skill now, and who would have to approve.",
  permission: "skills.read",
  input: z.object({ skill: skillReference }),
  output: z.object({ cannotStart: z.string().nullable(), gate: gateView.nullable() }),
  target: (input) => input.skill,
  async handle({ skill }, { db, authorize, person }) {
    let version = await authorize(unsafeFindVersion(db, skill));
    // The run will be the replacement's, and so is the answer.
    while (version.skill.replacementId && !skill.includes("@")) {
      const next = await unsafeFindVersion(db, version.skill.replacementId);
      if (!next || !person.rolesByNamespace.has(next.namespace)) {
        return { cannotStart: `${skill} is deprecated, and its replacement was not found.`, gate: null };
      }
      version = next;
    }
    const obstacle = await startObstacle(db, person, version, skill.includes("@"));
    if (obstacle || !needsApproval(version, false))
      return { cannotStart: obstacle?.message ?? null, gate: null };
    const scope = { permission: "runs.decide", namespace: version.namespace } as const;
    const run = { requesterId: person.id, version };
    return {
      cannotStart: null,
      gate: await describeGate(db, person, scope, (decider) => decisionObstacle(decider, run)),
    };
  },
});
