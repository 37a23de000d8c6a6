"use client";

import { isEqual } from "es-toolkit";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { FormProblem } from "@/components/ui/field";
import { revealHidden } from "@/components/ui/format";
import { List, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import type {
  PolicySimulation,
  RunSample,
  RunTreatment,
} from "@/lib/features/approvals/policies/simulation/simulation-view";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";
import { simulateNamespacePolicyAction, simulateSkillPolicyAction } from "@/lib/surfaces/web/actions";

import { type PolicyTestProps, usePolicyTest } from "./use-policy-test";

export function PastRunsTest(props: PolicyTestProps) {
  const t = useT();
  const { namespace, skill, withRules } = props;
  const { call, pending, problem, result } = usePolicyTest(props, ({ rules }: { rules: PolicyRule[] }) =>
    skill
      ? simulateSkillPolicyAction({ skill, rules })
      : simulateNamespacePolicyAction({ name: namespace, rules }),
  );
  return (
    <Section title={t("Test on past runs")}>
      <p className="text-muted">
        {t("See how these rules would have decided the runs of the last 30 days. Nothing is saved or run.")}
      </p>
      <Button pending={pending} onClick={() => withRules((rules) => call({ rules }))}>
        {t("Test on past runs")}
      </Button>
      <FormProblem problem={problem} />
      <div aria-live="polite" className="space-y-3 empty:hidden">
        {result && (
          <Simulation result={result} otherPolicy={skill ? t("Namespace policy") : t("Skill policy")} />
        )}
      </div>
    </Section>
  );
}

function treatmentLabel({ decision, approvals }: RunTreatment): Message {
  if (decision === "ask")
    return phrase("{count, plural, one {# approval} other {# approvals}}", { count: approvals });
  return decision === "allow"
    ? msg("treatment_allowed", "Allowed automatically")
    : msg("treatment_denied", "Denied");
}

function changeLabel({ from, to }: PolicySimulation["changes"][number]): Message {
  const [before, after] = [treatmentLabel(from), treatmentLabel(to)];
  return isEqual(before, after)
    ? phrase("{approvals}, from different approvers", { approvals: after })
    : phrase("{before} → {after}", { before, after });
}

function Simulation({ result, otherPolicy }: { result: PolicySimulation; otherPolicy: string }) {
  const t = useT();
  const { total, pruned, unchecked, byRule, changes, failed } = result;
  if (total === 0) return <Notice title={t("No runs in the last 30 days.")} />;
  const changed = changes.reduce((sum, { count }) => sum + count, 0);
  const others: [string, RunSample][] = [
    [otherPolicy, result.byOtherPolicy],
    [t("No matching rule"), result.unmatched],
    [t("Denied: a rule can't be evaluated"), failed],
    [t("Unknown: no preview"), result.withoutPreview],
  ];
  return (
    <>
      <p className="font-medium">
        {t(
          "{changed, number} of {count, plural, one {# run} other {# runs}} would have been decided differently.",
          { changed, count: total - pruned - unchecked },
        )}
      </p>
      {failed.count > 0 && (
        <Notice
          tone="warn"
          title={t("A rule can't be evaluated for {count, plural, one {# run} other {# runs}}.", {
            count: failed.count,
          })}
        >
          {t(
            "A value that a condition uses is missing or has the wrong type, so these runs would be denied.",
          )}
        </Notice>
      )}
      {unchecked > 0 && (
        <Notice
          tone="warn"
          title={t(
            "The test timed out and skipped the {count, plural, one {newest run} other {# newest runs}}.",
            { count: unchecked },
          )}
        />
      )}
      {changes.length > 0 && (
        <Samples title={t("Changes")} rows={changes.map((change) => [t(changeLabel(change)), change])} />
      )}
      <Samples
        title={t("Runs by rule")}
        rows={[
          ...byRule.map((sample, index): [string, RunSample] => [
            t("Rule {number}", { number: index + 1 }),
            sample,
          ]),
          ...others.filter(([, { count }]) => count > 0),
        ]}
      />
      <p className="text-xs text-muted">
        {t(
          "The test uses each requester's current groups.{pruned, plural, =0 {} one { It excludes # run whose input has been deleted.} other { It excludes # runs whose input has been deleted.}}",
          { pruned },
        )}
      </p>
    </>
  );
}

function Samples({ title, rows }: { title: string; rows: [label: string, sample: RunSample][] }) {
  const t = useT();
  return (
    <div className="space-y-1.5">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      <List>
        {rows.map(([label, { count, examples }]) => (
          <li key={label}>
            <details className="px-3 py-2">
              <summary>
                {label}{" "}
                <span className="float-right text-muted tabular-nums">
                  {t("{count, plural, one {# run} other {# runs}}", { count })}
                </span>
              </summary>
              <div className="mt-1.5 space-y-1.5 text-xs wrap-anywhere text-muted">
                {count === 0 && <p>{t("No runs matched this rule.")}</p>}
                {examples.map(({ id, skill, summary, requester, createdAt }) => (
                  <p key={id}>
                    <TextLink href={`/runs/${id}`} target="_blank">
                      {revealHidden(summary || skill)}
                    </TextLink>
                    <br />
                    {requester} · <Time at={createdAt} />
                  </p>
                ))}
              </div>
            </details>
          </li>
        ))}
      </List>
    </div>
  );
}
