import { z } from "zod";

import { asRefusal, Refusal } from "@/lib/base/errors";
import { describeGate, gateView } from "@/lib/kernel/gate";
import { defineQuery } from "@/lib/kernel/operation";
import { skillReference } from "@/lib/registry/skill-id";
import { unsafeFindVersion } from "@/lib/registry/versions";

import { decisionObstacle } from "./approval-rule";
import { hasGatedSteps, pinSteps } from "./chain/pins";
import { needsApproval, startObstacle } from "./start-rule";

export const getStartOptions = defineQuery({
  name: "runs.getStartOptions",
  summary: "Say whether you can run a skill now, and who would have to approve.",
  route: "GET /skills/{skill}/start-options",
  permission: "skills.read",
  input: z.object({ skill: skillReference }),
  output: z.object({
    cannotStart: z.string().nullable(),
    gate: gateView.nullable(),
    /** Of a chain: it has a step that will wait for approval. */
    hasGatedSteps: z.boolean().default(false),
  }),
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
    const pins = obstacle ?? (await pinSteps(db, person, { version }).catch(asRefusal));
    if (pins instanceof Refusal) return { cannotStart: pins.message, gate: null };
    if (!needsApproval(version, false))
      return { cannotStart: null, gate: null, hasGatedSteps: hasGatedSteps(pins) };
    const scope = { permission: "runs.decide", namespace: version.namespace } as const;
    const run = { requesterId: person.id, version };
    return {
      cannotStart: null,
      gate: await describeGate(db, person, scope, (decider) => decisionObstacle(decider, run)),
    };
  },
});
