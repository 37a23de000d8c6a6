"use client";

import { ArrowDown, ArrowUp, Trash2 } from "lucide-react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { describeRule } from "@/lib/features/approvals/policies/shared/describe-rule";
import type { Message } from "@/lib/platform/messages/message";

import { RuleConditions, type RulePartProps } from "./rule-conditions";
import { RuleDecision } from "./rule-decision";
import { findDraftErrors, toRule } from "./rule-draft";

interface Props extends RulePartProps {
  index: number;
  isLast: boolean;
  isOpen: boolean;
  warnings: Message[];
  onToggle: () => void;
  onMove: (by: -1 | 1) => void;
  onRemove: () => void;
}

export function RuleCard({ index, isLast, isOpen, warnings, onToggle, onMove, onRemove, ...part }: Props) {
  const t = useT();
  const isFinished = findDraftErrors(part.draft).length === 0;
  // Not `disabled`, which would drop the keyboard's focus when a rule reaches the top or the bottom.
  const moveButton = (by: -1 | 1, isAtEnd: boolean) => ({
    "aria-disabled": isAtEnd,
    onClick: () => isAtEnd || onMove(by),
  });
  return (
    <fieldset aria-label={t("Rule {number}", { number: index + 1 })} className="min-w-0 rounded-lg border">
      <div className="space-y-1 rounded-lg bg-panel px-3.5 py-2.5">
        <div className="flex items-center gap-1">
          <h3 className="flex-1 font-semibold">{t("Rule {number}", { number: index + 1 })}</h3>
          <Button small aria-expanded={isOpen} onClick={onToggle}>
            {isOpen ? t("Collapse") : t("Edit rule")}
          </Button>
          <Button small variant="quiet" aria-label={t("Move up")} {...moveButton(-1, index === 0)}>
            <ArrowUp />
          </Button>
          <Button small variant="quiet" aria-label={t("Move down")} {...moveButton(1, isLast)}>
            <ArrowDown />
          </Button>
          <Button small variant="quiet" aria-label={t("Remove rule")} onClick={onRemove}>
            <Trash2 />
          </Button>
        </div>
        <p className="wrap-anywhere">
          {isFinished
            ? revealHidden(t(describeRule(toRule(part.draft), index === 0)))
            : t("This rule is incomplete.")}
        </p>
        {warnings.map((warning) => (
          <Notice key={warning.key} tone="warn" title={t(warning)} />
        ))}
      </div>
      {isOpen && (
        <div className="space-y-4 p-3.5">
          <RuleConditions {...part} />
          <RuleDecision {...part} />
        </div>
      )}
    </fieldset>
  );
}
