import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { List, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { describeRule } from "@/lib/features/approvals/policies/shared/describe-rule";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { msg, phrase } from "@/lib/platform/messages/message";

import { decidesEveryRun } from "./rule-warnings";

const TONES = { allow: "good", ask: "accent", deny: "bad" } as const;
const LABELS = {
  allow: msg("rule_allow", "Allow"),
  ask: phrase("Require approval"),
  deny: msg("rule_deny", "Deny"),
};

export const namespacePolicyPath = (namespace: string) => `/settings/namespaces/${namespace}/approval-policy`;

export function RuleList({ rules }: { rules: PolicyRule[] }) {
  const t = useT();
  if (rules.length === 0) return <p className="text-muted">{t("No rules")}</p>;
  return (
    <List>
      {rules.map((rule, index) => (
        <li key={index} className="flex items-baseline gap-3 px-3 py-2.5">
          <span className="text-muted tabular-nums">{index + 1}</span>
          <span className="min-w-0 flex-1 wrap-anywhere">
            {revealHidden(t(describeRule(rule, index === 0)))}
          </span>
          <Badge tone={TONES[rule.decision]}>{t(LABELS[rule.decision])}</Badge>
        </li>
      ))}
    </List>
  );
}

/** The rules that decide a run which matches none of a skill's own. */
export function NamespaceRules({ namespace, rules }: { namespace: string; rules: PolicyRule[] }) {
  const t = useT();
  if (rules.length === 0) return null;
  return (
    <Section
      title={t("Rules for namespace {namespace}, applied next", { namespace })}
      aside={<TextLink href={namespacePolicyPath(namespace)}>{t("View namespace policy")}</TextLink>}
    >
      <RuleList rules={rules} />
    </Section>
  );
}

/** What happens to a skill's run that matches none of `rules`, if there can be such a run. */
export function NoMatchNote({ rules, isHighRisk }: { rules: PolicyRule[]; isHighRisk: boolean }) {
  const t = useT();
  if (rules.some(decidesEveryRun)) return null;
  return (
    <p className="text-muted">
      {isHighRisk
        ? t("This skill is high risk, so a run that matches no rule needs one approval from any approver.")
        : t("This skill is not high risk, so a run that matches no rule starts without approval.")}
    </p>
  );
}
