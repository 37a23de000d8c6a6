import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import type { Expectation } from "@/lib/engine/evaluation/cases";

import { describeExpectation } from "./labels";

/** An expectation, marked with what judges it. */
export function ExpectationText({ expectation }: { expectation: Expectation }) {
  const t = useT();
  const { type, weight } = expectation;
  return (
    <span className="wrap-anywhere">
      {revealHidden(describeExpectation(t, expectation))}{" "}
      <Badge tone={type === "model" ? "accent" : "neutral"}>
        {type === "model" ? t("Model-judged") : t("Assertion")}
      </Badge>{" "}
      {weight !== 1 && (
        <span className="text-xs whitespace-nowrap text-muted">
          {t("Weight {weight, number}", { weight })}
        </span>
      )}
    </span>
  );
}
