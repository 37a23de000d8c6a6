"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { TextAreaField } from "@/components/ui/field";
import { useUnsavedWarning } from "@/components/ui/use-unsaved-warning";
import { LIMITS } from "@/lib/platform/limits";
import { commentOnProposalAction } from "@/lib/surfaces/web/actions";

export function CommentForm({ id }: { id: string }) {
  const t = useT();
  const [text, setText] = useState("");
  useUnsavedWarning(text.trim() !== "");
  return (
    <ActionForm
      action={commentOnProposalAction}
      toInput={() => ({ id, text })}
      fields={["text"]}
      submit={t("Add comment")}
      variant="secondary"
      onDone={() => setText("")}
    >
      <TextAreaField
        label={t("Comment")}
        name="text"
        rows={3}
        maxLength={LIMITS.proposalCommentLength}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </ActionForm>
  );
}
