import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { policyOf, policyRule } from "./shared/policy-rule";

export const getSkillPolicy = defineQuery({
  name: "skills.getApprovalPolicy",
  summary: "Read a skill's approval policy, and its namespace's, which applies after it.",
  route: "GET /skills/{skill}/approval-policy",
  permission: "skills.read",
  input: z.object({ skill: skillId }),
  output: z.object({ rules: z.array(policyRule), namespaceRules: z.array(policyRule) }),
  async handle({ skill: id }, { db, authorize }) {
    const { skill } = await authorize(unsafeFindVersion(db, id));
    return { rules: policyOf(skill)?.rules ?? [], namespaceRules: policyOf(skill.scope)?.rules ?? [] };
  },
});

export const getNamespacePolicy = defineQuery({
  name: "namespaces.getApprovalPolicy",
  summary: "Read a namespace's approval policy.",
  route: "GET /namespaces/{name}/approval-policy",
  permission: "skills.read",
  input: z.object({ name: namespaceName }),
  output: z.object({ rules: z.array(policyRule) }),
  target: (input) => input.name,
  async handle({ name }, { db, authorizeNamespace }) {
    await authorizeNamespace(name);
    return { rules: policyOf(await db.namespace.findUniqueOrThrow({ where: { name } }))?.rules ?? [] };
  },
});
