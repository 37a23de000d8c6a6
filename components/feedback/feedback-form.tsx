"use client";

import { ThumbsDown, ThumbsUp } from "lucide-react";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { FormProblem, TextAreaField } from "@/components/ui/field";
import { Section } from "@/components/ui/layout";
import { useAction } from "@/components/ui/use-action";
import type { OwnFeedback } from "@/lib/features/feedback/get-own-feedback";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { giveFeedbackAction, removeFeedbackAction } from "@/lib/surfaces/web/actions";

const CHOICES = [
  { helpful: true, Icon: ThumbsUp, label: msg("feedback_yes", "Yes") },
  { helpful: false, Icon: ThumbsDown, label: msg("feedback_no", "No") },
];

/** One click saves the answer, and a comment can follow. */
export function FeedbackForm({ skill, version, answer }: OwnFeedback) {
  const t = useT();
  const { call, pending, problem } = useAction(giveFeedbackAction);
  return (
    <Section title={t("Did this skill help?")} aside={t("Version {version}", { version })}>
      <div className="flex flex-wrap items-center gap-2">
        {CHOICES.map(({ helpful, Icon, label }) => (
          <Button
            key={label.key}
            variant={answer?.helpful === helpful ? "primary" : "secondary"}
            aria-pressed={answer?.helpful === helpful}
            onClick={() => pending || call({ skill, version, helpful, comment: answer?.comment })}
          >
            <Icon aria-hidden /> {t(label)}
          </Button>
        ))}
        {answer && (
          <ActionButton action={removeFeedbackAction} input={{ skill, version }}>
            {t("Remove")}
          </ActionButton>
        )}
      </div>
      <FormProblem problem={problem} />
      {answer && (
        <ActionForm
          action={giveFeedbackAction}
          toInput={({ text }) => ({ skill, version, helpful: answer.helpful, comment: text("comment") })}
          fields={["comment"]}
          submit={t("Save comment")}
          variant="secondary"
        >
          <TextAreaField
            label={answer.helpful ? t("What worked well?") : t("What went wrong?")}
            name="comment"
            hint={t("Optional. Publishers, approvers and auditors see your comment and your name.")}
            rows={3}
            maxLength={LIMITS.feedbackLength}
            defaultValue={answer.comment ?? ""}
          />
        </ActionForm>
      )}
    </Section>
  );
}
