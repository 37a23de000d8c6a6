import { getT } from "@/components/language/get-t";
import { NamespaceRules, NoMatchNote, RuleList } from "@/components/policy/rule-list";
import { ButtonLink } from "@/components/ui/button";
import { DetailList, Section } from "@/components/ui/layout";
import { getSkillPolicy } from "@/lib/features/approvals/policies/get-approval-policy";
import { listGroupNames } from "@/lib/features/identity/groups/list-group-names";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { ROLE_NAMES } from "@/lib/platform/kernel/roles";
import { anyOf } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";

import { RunnersForm, SettingsForm } from "./access-forms";

interface Props {
  skill: SkillDetail;
  mayConfigure: boolean;
}

export async function Access({
  skill: { id, namespace, risk, runners, settings, cannotRestrict },
  mayConfigure,
}: Props) {
  const t = await getT();
  const allowed = [
    ...runners.roles.map((role) => t("anyone with the {role} role", { role: ROLE_NAMES[role] })),
    ...runners.groups.map((group) => t("members of {group}", { group })),
    ...runners.people,
  ];
  const groups = cannotRestrict ? [] : (await load(listGroupNames, {})).names;
  const { rules, namespaceRules } = await load(getSkillPolicy, { skill: id });
  const onOrOff = (isOn: boolean) => (isOn ? t("On") : t("Off"));
  return (
    <div className="grid grid-cols-1 gap-10 lg:grid-cols-2">
      <div className="space-y-3 lg:col-span-2">
        <Section
          title={t("Approval policy")}
          aside={
            mayConfigure && (
              <ButtonLink small href={`/skills/${id}/approval-policy`}>
                {t("Edit policy")}
              </ButtonLink>
            )
          }
        >
          <RuleList rules={rules} />
        </Section>
        <NamespaceRules namespace={namespace} rules={namespaceRules} />
        <NoMatchNote rules={[...rules, ...namespaceRules]} isHighRisk={risk === "high"} />
      </div>
      <Section title={t("Run access")}>
        <p className="wrap-anywhere">
          {allowed.length > 0
            ? t("Only {allowed} can run this skill.", { allowed: anyOf(allowed) })
            : t("Anyone who can run skills in this namespace can run this skill.")}
        </p>
        {cannotRestrict ? (
          <p className="text-muted">{cannotRestrict}</p>
        ) : (
          <RunnersForm skill={id} runners={runners} groups={[...new Set([...runners.groups, ...groups])]} />
        )}
      </Section>
      <Section title={t("Approval and review")}>
        <p className="text-muted">
          {t(
            "Only admins can change these settings. Self-confirmation and self-review can also be allowed in the namespace's settings. If an approval policy applies, only its rules can allow self-confirmation.",
          )}
        </p>
        {mayConfigure ? (
          <SettingsForm skill={id} settings={settings} />
        ) : (
          <DetailList
            details={{
              [t("Treat as high risk")]: onOrOff(settings.treatAsHighRisk),
              [t("Server-only")]: onOrOff(settings.serverOnly),
              [t("Self-confirmation")]: onOrOff(settings.selfConfirm),
              [t("Self-review")]: onOrOff(settings.selfReview),
            }}
          />
        )}
      </Section>
    </div>
  );
}
