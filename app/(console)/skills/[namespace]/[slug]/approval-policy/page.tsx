import { readReference, type SkillPageProps } from "@/app/(console)/skills/[namespace]/[slug]/reference";
import { getT } from "@/components/language/get-t";
import { PolicyEditor } from "@/components/policy/policy-editor";
import { NamespaceRules, NoMatchNote } from "@/components/policy/rule-list";
import { RiskBadge } from "@/components/skill/badges";
import { Page } from "@/components/ui/layout";
import { getSkillPolicy } from "@/lib/features/approvals/policies/get-approval-policy";
import { getPolicyChoices } from "@/lib/features/approvals/policies/get-policy-choices";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { load } from "@/lib/surfaces/web/load";

export async function generateMetadata(props: SkillPageProps) {
  const t = await getT();
  return { title: t("Approval policy for {name}", { name: (await readReference(props)).id }) };
}

export default async function SkillPolicyPage(props: SkillPageProps) {
  const t = await getT();
  const { id: skill } = await readReference(props);
  const { namespace, risk } = await load(getSkill, { skill });
  const [{ rules, namespaceRules }, choices] = await Promise.all([
    load(getSkillPolicy, { skill }),
    load(getPolicyChoices, { name: namespace, skill }),
  ]);
  return (
    <Page
      title={t("Approval policy")}
      parent={{ label: skill, href: skillPageUrl(skill, "access") }}
      badges={<RiskBadge risk={risk} />}
      lead={t(
        "Choose which runs of this skill are allowed, which are denied, and which need approval and from whom.",
      )}
    >
      <PolicyEditor
        namespace={namespace}
        skill={skill}
        saved={rules}
        choices={choices}
        noMatch={<NoMatchNote rules={namespaceRules} isHighRisk={risk === "high"} />}
      >
        <NamespaceRules namespace={namespace} rules={namespaceRules} />
      </PolicyEditor>
    </Page>
  );
}
