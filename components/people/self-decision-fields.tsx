"use client";

import { Checkbox } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/use-action";

interface SelfDecision {
  selfConfirm: boolean;
  selfReview: boolean;
}

export function readSelfDecision({ checked }: FormValues): SelfDecision {
  return { selfConfirm: checked("selfConfirm"), selfReview: checked("selfReview") };
}

export function SelfDecisionFields({ selfConfirm, selfReview }: SelfDecision) {
  return (
    <>
      <Checkbox
        name="selfConfirm"
        defaultChecked={selfConfirm}
        label="Allow self-confirmation"
        hint="An approver may approve a run that they asked for. The audit log marks each one."
      />
      <Checkbox
        name="selfReview"
        defaultChecked={selfReview}
        label="Allow self-review"
        hint="An approver may review a version that they published. The audit log marks each one."
      />
    </>
  );
}
