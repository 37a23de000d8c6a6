"use client";

import { useT } from "#use-t";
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
  const t = useT();
  return (
    <>
      <Checkbox
        name="selfConfirm"
        defaultChecked={selfConfirm}
        label={t("Allow self-confirmation")}
        hint={t("Approvers can approve runs that they requested. Each case is marked in the audit log.")}
      />
      <Checkbox
        name="selfReview"
        defaultChecked={selfReview}
        label={t("Allow self-review")}
        hint={t("Approvers can review versions that they published. Each case is marked in the audit log.")}
      />
    </>
  );
}
