import { z } from "zod";

import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { invalidInput } from "@/lib/platform/errors/errors";
import { can } from "@/lib/platform/kernel/access";
import { email, jsonObject } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { loadPeople } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

import { evaluatePolicy } from "../shared/evaluate-policy";
import { factsBeforePreview } from "../shared/forecast";
import { appliedRule } from "../shared/policy-rule";
import { rulesInput } from "../shared/rule-input";
import { verdictView } from "../shared/verdict-view";
import { rulesWithDraft } from "./internal/draft-rules";

export const tryPolicy = defineQuery({
  name: "approvalPolicies.try",
  summary: "Test unsaved rules on one input, assuming that no daily limit has been reached.",
  route: "POST /skills/{skill}/approval-policy/try",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({
    skill: skillId,
    source: appliedRule.shape.source.default("skill").describe("Whose policy the rules would replace"),
    rules: rulesInput,
    input: jsonObject.default({}),
    requester: email.optional().describe("You by default"),
  }),
  output: verdictView,
  async handle({ skill, source, rules, input, requester: address }, { db, authorize, person }) {
    const version = await authorize(unsafeFindVersion(db, skill));
    const [requester] = address ? await loadPeople(db, { email: address }) : [person];
    if (!requester || !can(requester, "runs.start", version.skill.namespace))
      throw invalidInput([
        {
          field: "requester",
          message: msg("requester_cannot_run", "Must be a user who can run skills in this namespace."),
        },
      ]);
    return evaluatePolicy(rulesWithDraft(version.skill, { source, rules }), {
      ...factsBeforePreview(version),
      requester,
      input: prepareInput(manifestOf(version).inputSchema, input).input,
    });
  },
});
