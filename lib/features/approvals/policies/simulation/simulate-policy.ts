import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { rulesInput } from "../shared/rule-input";
import { replayRuns } from "./internal/replay-runs";
import { simulationView } from "./simulation-view";

const waitingFlag = z.boolean().optional().describe("Only the runs that saving the rules would decide again");

export const simulateSkillPolicy = defineQuery({
  name: "skills.simulateApprovalPolicy",
  summary: "Test unsaved rules on a skill's runs from the last 30 days.",
  route: "POST /skills/{skill}/approval-policy/simulate",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ skill: skillId, rules: rulesInput, onlyWaiting: waitingFlag }),
  output: simulationView,
  async handle({ skill, rules, onlyWaiting }, { db, authorize }) {
    await authorize(unsafeFindVersion(db, skill));
    return replayRuns(db, { id: skill }, { source: "skill", rules, onlyWaiting });
  },
});

export const simulateNamespacePolicy = defineQuery({
  name: "namespaces.simulateApprovalPolicy",
  summary: "Test unsaved rules on a namespace's runs from the last 30 days.",
  route: "POST /namespaces/{name}/approval-policy/simulate",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ name: namespaceName, rules: rulesInput, onlyWaiting: waitingFlag }),
  output: simulationView,
  target: (input) => input.name,
  async handle({ name, rules, onlyWaiting }, { db, authorizeNamespace }) {
    await authorizeNamespace(name);
    return replayRuns(db, { namespace: name }, { source: "namespace", rules, onlyWaiting });
  },
});
