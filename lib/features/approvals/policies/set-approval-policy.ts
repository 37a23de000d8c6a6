import { z } from "zod";

import { lockAndFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { takeLock } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { recheckRuns } from "./internal/recheck-runs";
import { preparePolicy } from "./internal/save-policy";
import { readsOf } from "./shared/condition";
import { policyRule } from "./shared/policy-rule";
import { rulesInput } from "./shared/rule-input";

const output = z.object({ rules: z.array(policyRule) });

export const setSkillPolicy = defineMutation({
  name: "skills.setApprovalPolicy",
  summary: "Replace a skill's approval policy. The first rule that matches decides a run.",
  route: "PUT /skills/{skill}/approval-policy",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ skill: skillId, rules: rulesInput }),
  output,
  async handle({ skill: id, rules }, { tx, authorize, person }) {
    const version = await authorize(lockAndFindVersion(tx, id));
    const onEffects = rules.findIndex(({ when }) => when && readsOf(when).has("effects"));
    if (manifestOf(version).chain && onEffects >= 0) {
      const message = msg(
        "rule_effects_on_chain",
        "A chain has no effects of its own, so this condition can't use effects. Add the rule to a step's skill instead.",
      );
      throw invalidInput([{ field: `rules.${onEffects}.when`, message }]);
    }
    const { approvalPolicy, audit } = await preparePolicy(tx, person, version.skill, rules);
    await tx.skill.update({ where: { id }, data: { approvalPolicy } });
    return { result: { rules }, audit };
  },
  async settle(result, { skill }) {
    await recheckRuns({ OR: [{ skillId: skill }, { redirectedFrom: skill }] });
    return result;
  },
});

export const setNamespacePolicy = defineMutation({
  name: "namespaces.setApprovalPolicy",
  summary: "Replace a namespace's approval policy, which applies after each skill's own.",
  route: "PUT /namespaces/{name}/approval-policy",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ name: namespaceName, rules: rulesInput }),
  output,
  target: (input) => input.name,
  async handle({ name, rules }, { tx, authorizeNamespace, person }) {
    await authorizeNamespace(name);
    await takeLock(tx, `approval policy ${name}`);
    const namespace = await tx.namespace.findUniqueOrThrow({ where: { name } });
    const { approvalPolicy, audit } = await preparePolicy(
      tx,
      person,
      { namespace: name, approvalPolicy: namespace.approvalPolicy },
      rules,
    );
    await tx.namespace.update({ where: { name }, data: { approvalPolicy } });
    return { result: { rules }, audit };
  },
  async settle(result, { name }) {
    await recheckRuns({
      OR: [{ skill: { namespace: name } }, { redirectedFrom: { startsWith: `${name}/` } }],
    });
    return result;
  },
});
