import { getT } from "@/components/language/get-t";
import { Section } from "@/components/ui/layout";
import { getSkillPolicy } from "@/lib/features/approvals/policies/get-approval-policy";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { loadIfVisible } from "@/lib/surfaces/web/load";

import { RuleList } from "./rule-list";

/** A rule with no conditions doesn't say why it denied a run. The rules before it say what would be accepted. */
export async function EarlierRules({ run: { approval, skill } }: { run: RunView }) {
  const t = await getT();
  const rule = approval?.rule;
  if (rule?.decision !== "deny" || rule.when || !rule.number) return null;
  // A redirected run can be denied by the deprecated skill's policies.
  if (rule.of !== skill && !skill.startsWith(`${rule.of}/`)) return null;
  const policy = await loadIfVisible(getSkillPolicy, { skill });
  const rules = policy ? [...policy.rules, ...policy.namespaceRules] : [];
  const index = rules.findIndex(({ decision, when }) => decision === "deny" && !when);
  if (index < 1) return null;
  return (
    <Section title={t("Earlier rules")} aside={t("As currently saved")}>
      <RuleList rules={rules.slice(0, index)} />
    </Section>
  );
}
