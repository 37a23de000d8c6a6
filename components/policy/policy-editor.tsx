"use client";

import { isEqual, sumBy, xor } from "es-toolkit";
import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { errorAt } from "@/components/ui/field";
import { Empty, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { useUnsavedWarning } from "@/components/ui/use-unsaved-warning";
import type { PolicyChoices } from "@/lib/features/approvals/policies/get-policy-choices";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import type { Problem } from "@/lib/platform/errors/problem";
import {
  setNamespacePolicyAction,
  setSkillPolicyAction,
  simulateNamespacePolicyAction,
  simulateSkillPolicyAction,
} from "@/lib/surfaces/web/actions";

import { PastRunsTest } from "./past-runs-test";
import { RuleCard } from "./rule-card";
import { findDraftErrors, type RuleDraft, toDraft, toRule } from "./rule-draft";
import { decidesEveryRun, findRuleWarnings } from "./rule-warnings";
import { TypedInputTest } from "./typed-input-test";

interface Props {
  namespace: string;
  /** Left out for the namespace's own policy. */
  skill?: string;
  saved: PolicyRule[];
  choices: PolicyChoices;
  /** Says what happens to a run that matches no rule. It is left out if there can be no such run. */
  noMatch: ReactNode;
  /** The rules that apply after these. */
  children?: ReactNode;
}

export function PolicyEditor({ namespace, skill, saved, choices, noMatch, children }: Props) {
  const t = useT();
  const [drafts, setDrafts] = useState(() => saved.map(toDraft));
  const [openKeys, setOpenKeys] = useState<number[]>([]);
  // An error names a rule by its place, so any edit clears it.
  const [problem, setProblem] = useState<Pick<Problem, "errors" | "detail"> | null>(null);
  const [toDeny, setToDeny] = useState(0);
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (problem) root.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [problem]);

  const errors = drafts.flatMap((draft, index) =>
    findDraftErrors(draft).map(({ field, message }) => ({ field: `rules.${index}.${field}`, message })),
  );
  const rules = errors.length === 0 ? drafts.map(toRule) : null;
  const finished = drafts.map((draft) => (findDraftErrors(draft).length === 0 ? toRule(draft) : null));
  const isChanged = !isEqual(rules, saved.map(toDraft).map(toRule));
  useUnsavedWarning(isChanged);

  function showProblem(found: NonNullable<typeof problem>) {
    const faulty = drafts.filter((_, index) => errorAt(found, `rules.${index}`)).map(({ key }) => key);
    setOpenKeys((keys) => [...new Set([...keys, ...faulty])]);
    setProblem(faulty.length > 0 ? { ...found, detail: t("Fix the highlighted fields first.") } : found);
  }
  const withRules = (proceed: (rules: PolicyRule[]) => void) =>
    rules
      ? proceed(rules)
      : showProblem({
          errors: errors.map(({ field, message }) => ({ field, message: t(message) })),
          detail: "",
        });
  const saving = useAction(async (toSave: PolicyRule[]) => {
    setToDeny(0);
    const outcome = await (skill
      ? setSkillPolicyAction({ skill, rules: toSave })
      : setNamespacePolicyAction({ name: namespace, rules: toSave }));
    if (outcome.ok) setProblem(null);
    else showProblem(outcome.problem);
    return outcome;
  });
  // Saving decides the waiting runs again, and a denial can't be undone.
  const checking = useAction(async (toSave: PolicyRule[]) => {
    const outcome = await (skill
      ? simulateSkillPolicyAction({ skill, rules: toSave, onlyWaiting: true })
      : simulateNamespacePolicyAction({ name: namespace, rules: toSave, onlyWaiting: true }));
    if (!outcome.ok) {
      showProblem(outcome.problem);
      return outcome;
    }
    const denied = sumBy(outcome.value.changes, ({ to, count }) => (to.decision === "deny" ? count : 0));
    if (denied > 0) setToDeny(denied);
    else saving.call(toSave);
    return outcome;
  });

  function edit(next: RuleDraft[]) {
    setToDeny(0);
    setDrafts(next);
    setProblem(null);
  }
  function addRule() {
    const key = Math.max(-1, ...drafts.map((draft) => draft.key)) + 1;
    edit([...drafts, toDraft({ decision: "ask" }, key)]);
    setOpenKeys([key]);
  }

  const testProps = { namespace, skill, rules, withRules, onRuleProblem: showProblem };
  const status = isChanged ? t("Unsaved changes") : saving.result && t("Policy saved");
  const failure = problem ?? [checking.problem, saving.problem].find((each) => each && !each.errors);
  return (
    // The scroll margin keeps a focused control clear of the pinned button.
    <div ref={root} className="space-y-8 **:scroll-mb-32">
      <div className="grid grid-cols-1 items-start gap-8 xl:grid-cols-[minmax(0,1fr)_23rem]">
        <div className="space-y-6">
          <Section title={t("Rules")} aside={t("The first matching rule applies")}>
            {drafts.length === 0 && (
              <Empty title={t("No rules")}>
                {t("Add a rule to allow small requests, choose approvers or deny certain runs.")}
              </Empty>
            )}
            {drafts.map((draft, index) => (
              <RuleCard
                key={draft.key}
                index={index}
                isLast={index === drafts.length - 1}
                isOpen={openKeys.includes(draft.key)}
                warnings={
                  finished[index] ? findRuleWarnings(finished[index], finished.slice(0, index), choices) : []
                }
                draft={draft}
                choices={choices}
                errorOf={(field) => errorAt(problem, `rules.${index}.${field}`)}
                onToggle={() => setOpenKeys(xor(openKeys, [draft.key]))}
                onChange={(change) => edit(drafts.with(index, { ...draft, ...change }))}
                onMove={(by) => edit(drafts.toSpliced(index, 1).toSpliced(index + by, 0, draft))}
                onRemove={() => edit(drafts.toSpliced(index, 1))}
              />
            ))}
            <Button onClick={addRule}>
              <Plus /> {t("Add rule")}
            </Button>
          </Section>
          {children}
          {!finished.some((rule) => rule && decidesEveryRun(rule)) && noMatch}
        </div>
        <div className="space-y-8">
          <PastRunsTest {...testProps} />
          <TypedInputTest {...testProps} skills={choices.skills} />
        </div>
      </div>
      <div className="sticky bottom-0 z-10 space-y-2 border-t bg-page py-3">
        {failure && <Notice tone="bad" title={failure.detail} />}
        {toDeny > 0 && (
          <div role="alert">
            <Notice
              tone="warn"
              title={t(
                "Not saved yet. Saving will deny {count, plural, one {# pending run} other {# pending runs}}.",
                { count: toDeny },
              )}
            >
              <Button variant="danger" onClick={() => withRules(saving.call)}>
                {t("Save and deny runs")}
              </Button>
            </Notice>
          </div>
        )}
        <div className="flex items-center gap-3">
          <Button
            variant="primary"
            pending={checking.pending || saving.pending}
            onClick={() => withRules(checking.call)}
          >
            {t("Save policy")}
          </Button>
          <output className={isChanged ? "text-muted" : "text-good"}>{status}</output>
        </div>
      </div>
    </div>
  );
}
