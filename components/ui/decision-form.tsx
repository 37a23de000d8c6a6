"use client";

import { useEffect, useRef, useState } from "react";

import { useT } from "#use-t";
import type { ActionResult } from "@/lib/platform/errors/problem";

import { Button } from "./button";
import { errorAt, FormProblem, TextAreaField } from "./field";
import { useAction } from "./use-action";

const PINNED =
  "fixed inset-x-0 bottom-0 z-20 flex h-(--decision-bar) items-center justify-end gap-2 border-t border-edge bg-page px-4 max-sm:*:h-11 max-sm:*:flex-1 sm:px-[max(2rem,50%-41rem)] md:left-56 print:hidden";

interface Decision {
  decision: "approve" | "reject";
  reason?: string;
}

interface Props<Subject> {
  action: (input: NoInfer<Subject> & Decision) => Promise<ActionResult<unknown>>;
  subject: Subject;
  approveLabel: string;
  /** Disables the approve button. The page shows the reason. */
  cannotApprove?: boolean;
  /** Keeps the buttons at the bottom of the window. They still follow the reason field in the tab order. */
  isPinned?: boolean;
}

/** Approves or rejects a run or a version. */
export function DecisionForm<Subject>({
  action,
  subject,
  approveLabel,
  cannotApprove,
  isPinned,
}: Props<Subject>) {
  const t = useT();
  const [reason, setReason] = useState("");
  const [pressed, setPressed] = useState<Decision["decision"]>();
  // After a decision the form disappears, and the result is at the top of the page.
  const { call, pending, problem } = useAction(action, () => scrollTo({ top: 0 }));
  const fields = useRef<HTMLDivElement>(null);
  // Pinned buttons can be far from the fields, where a problem would go unseen.
  useEffect(() => {
    if (problem) fields.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  const buttonFor = (decision: Decision["decision"]) => ({
    pending: pending && pressed === decision,
    disabled: (pending && pressed !== decision) || (decision === "approve" && cannotApprove),
    onClick() {
      setPressed(decision);
      call({ ...subject, decision, reason: reason || undefined });
    },
  });
  return (
    <div>
      <div ref={fields} className="space-y-3">
        <TextAreaField
          label={t("Reason")}
          hint={t("Required if you reject. The reason is sent to the requester and saved in the audit log.")}
          error={errorAt(problem, "reason")}
          rows={2}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <FormProblem problem={problem} fields={["reason"]} />
      </div>
      {/* globals.css keeps the page's end and the focused control clear of #decision-bar. */}
      <div
        id={isPinned ? "decision-bar" : undefined}
        className={isPinned ? PINNED : "mt-3 flex gap-2 max-sm:*:flex-1"}
      >
        <Button variant="primary" {...buttonFor("approve")}>
          {approveLabel}
        </Button>
        <Button variant="danger" {...buttonFor("reject")}>
          {t("Reject")}
        </Button>
      </div>
    </div>
  );
}
