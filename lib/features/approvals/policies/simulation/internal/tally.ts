import { isEqual, xor } from "es-toolkit";

import { namespaceOf } from "@/lib/features/registry/shared/skill-id";

import type { PolicyVerdict } from "../../shared/evaluate-policy";
import type { AppliedRule } from "../../shared/policy-rule";
import type { RunTreatment, SimulationResult } from "../simulation-view";
import type { DraftPolicy } from "./draft-rules";

const MAX_EXAMPLES = 3;

type Sample = SimulationResult["unmatched"];
type Example = Sample["examples"][number];
export type RuleTerms = Pick<AppliedRule, "decision" | "approvals" | "groups" | "people">;

/** What happens to a run that no policy covers. */
export function defaultTerms(needsApproval: boolean): RuleTerms {
  return {
    decision: needsApproval ? "ask" : "allow",
    approvals: needsApproval ? 1 : 0,
    groups: [],
    people: [],
  };
}

const newSample = (): Sample => ({ count: 0, examples: [] });

function addTo(sample: Sample, run: Example): void {
  sample.count++;
  sample.examples = [run, ...sample.examples].slice(0, MAX_EXAMPLES);
}

const treatmentOf = ({ decision, approvals }: RuleTerms): RunTreatment => ({
  decision,
  approvals: decision === "ask" ? approvals : 0,
});

/** Adds up a simulation's verdicts. */
export class Tally {
  readonly result: Omit<SimulationResult, "total" | "pruned" | "unchecked">;

  constructor(private readonly draft: DraftPolicy) {
    this.result = {
      byRule: draft.rules.map(newSample),
      byOtherPolicy: newSample(),
      unmatched: newSample(),
      failed: newSample(),
      withoutPreview: newSample(),
      changes: [],
    };
  }

  add(run: Example, verdict: PolicyVerdict, actual: RuleTerms): void {
    addTo(this.#sampleFor(verdict, run.skill), run);
    const { outcome, rule } = verdict;
    if (outcome === "depends") return;
    const simulated =
      outcome === "none" || !rule ? defaultTerms(outcome === "ask") : { ...rule, decision: outcome };
    const [from, to] = [treatmentOf(actual), treatmentOf(simulated)];
    const asksOthers =
      outcome === "ask" &&
      xor([...actual.groups, ...actual.people], [...simulated.groups, ...simulated.people]).length > 0;
    if (isEqual(from, to) && !asksOthers) return;
    let change = this.result.changes.find((each) => isEqual([each.from, each.to], [from, to]));
    if (!change) this.result.changes.push((change = { from, to, ...newSample() }));
    addTo(change, run);
  }

  #sampleFor({ outcome, rule, hasFailed }: PolicyVerdict, skill: string): Sample {
    const { byRule, byOtherPolicy, unmatched, failed, withoutPreview } = this.result;
    if (outcome === "depends") return withoutPreview;
    if (hasFailed) return failed;
    if (!rule?.number) return unmatched;
    // A redirected run can also be decided by the deprecated skill's policies.
    const draftOf = this.draft.source === "skill" ? skill : namespaceOf(skill);
    return rule.of === draftOf ? byRule[rule.number - 1]! : byOtherPolicy;
  }
}
