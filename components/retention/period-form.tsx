"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { ActionForm } from "@/components/ui/action-form";
import { TextField } from "@/components/ui/field";
import { DetailList } from "@/components/ui/layout";
import { Time } from "@/components/ui/time";
import type { RetentionPreview } from "@/lib/features/system/retention/preview-retention";
import { formatBytes } from "@/lib/platform/limits";
import { previewRetentionAction, setRetentionAction } from "@/lib/surfaces/web/actions";

interface Props {
  days: number | null;
}

/** A retention period can be saved only after a preview of what it would delete. */
export function PeriodForm({ days }: Props) {
  const t = useT();
  const [counted, setCounted] = useState<RetentionPreview | null>(null);
  return (
    <>
      <ActionForm
        action={previewRetentionAction}
        toInput={(values) => ({ days: values.text("days") })}
        fields={["days"]}
        submit={t("Preview deletion")}
        variant="secondary"
        onDone={setCounted}
      >
        <TextField
          label={t("Days to keep")}
          name="days"
          hint={t("Nothing changes until you preview what will be deleted and confirm.")}
          type="number"
          autoComplete="on"
          min={1}
          className="max-w-32"
          defaultValue={days ?? 90}
          onChange={() => setCounted(null)}
        />
      </ActionForm>
      <div aria-live="polite">{counted && <Confirmation counted={counted} />}</div>
    </>
  );
}

function Confirmation({ counted }: { counted: RetentionPreview }) {
  const t = useT();
  const { days, olderThan, runs, runBytes, files, fileBytes, routes, tasks, notifications } = counted;
  const details = {
    [t("Inputs, results and logs")]: t("{count, plural, one {# run} other {# runs}}, {size}", {
      count: runs,
      size: formatBytes(runBytes),
    }),
    [t("Artifacts and input files")]: t("{count, plural, one {# file} other {# files}}, {size}", {
      count: files,
      size: formatBytes(fileBytes),
    }),
    [t("Routed requests")]: t("{count, plural, one {# request} other {# requests}}", { count: routes }),
    [t("Task notes and state")]: t("{count, plural, one {# task} other {# tasks}}", { count: tasks }),
    [t("Feedback comments")]: t("{count, plural, one {# comment} other {# comments}}", {
      count: counted.feedbackComments,
    }),
    [t("Tries of skills")]: t("{count, plural, one {# try} other {# tries}}", { count: counted.tryouts }),
    [t("Answers in evaluations")]: t("{count, plural, one {# answer} other {# answers}}", {
      count: counted.evaluationAnswers,
    }),
    [t("Notification text")]: t("{count, plural, one {# notification} other {# notifications}}", {
      count: notifications,
    }),
  };
  return (
    <div className="space-y-3 rounded-lg border p-4">
      <p className="font-medium">
        {t.rich("This will delete data from before {time}", { time: <Time exact at={olderThan} /> })}
      </p>
      <DetailList details={details} />
      <p className="text-muted">
        {t(
          "Deletion starts within a minute, and continues as more data reaches this age. This can't be undone.",
        )}
      </p>
      <ActionButton variant="danger" action={setRetentionAction} input={{ days }}>
        {t("Delete data after {days, plural, one {# day} other {# days}}", { days })}
      </ActionButton>
    </div>
  );
}
