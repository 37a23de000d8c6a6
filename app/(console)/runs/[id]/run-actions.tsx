import { useT } from "#use-t";
import { RepeatButton } from "@/components/run/repeat-button";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink, DisabledButton } from "@/components/ui/button";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import type { RunOptions } from "@/lib/features/runs/get-run-options";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { cancelRunAction, resumeRunAction } from "@/lib/surfaces/web/actions";
import { withQuery } from "@/lib/surfaces/web/search-params";

interface Props {
  run: RunView;
  options: RunOptions;
}

export function RunActions({ run, options }: Props) {
  const t = useT();
  const { id, skill, status, resumedAs } = run;
  const { cannotRepeat, cannotResume, repeatWarning } = options;
  if (!isFinal(status)) return <CancelButton run={run} options={options} />;
  const isResumable = !cannotResume || resumedAs;
  const label = isResumable
    ? t("Start over")
    : status === "expired" || status === "rejected"
      ? t("Request again")
      : t("Run again");
  if (cannotRepeat) return <DisabledButton reason={cannotRepeat}>{label}</DisabledButton>;
  // The run form takes the skill's own input.
  if (run.isSnippet) return <RepeatButton variant="secondary" id={id} label={label} warning={null} />;
  const editHref = withQuery(`/skills/${skill}/run`, { from: id });
  // The same input would be denied again, unless a daily limit led to the denial.
  const { decider, rule } = run.approval ?? {};
  if (status === "rejected" && rule && !decider && !rule.limitReached && !isResumable)
    return <ButtonLink href={editHref}>{t("Edit input")}</ButtonLink>;
  return (
    <>
      <ButtonLink href={editHref}>{t("Edit input")}</ButtonLink>
      <RepeatButton
        variant={status === "expired" && !isResumable ? "primary" : "secondary"}
        id={id}
        label={label}
        warning={repeatWarning}
      />
      {resumedAs && (
        <ButtonLink variant="primary" href={`/runs/${resumedAs}`}>
          {t("View resumed run")}
        </ButtonLink>
      )}
      {!cannotResume && (
        <ActionButton variant="primary" action={resumeRunAction} input={{ id }} thenOpen="/runs">
          {t("Resume run")}
        </ActionButton>
      )}
    </>
  );
}

function CancelButton({ run: { id, requester }, options: { cannotCancel, isOwn } }: Props) {
  const t = useT();
  if (cannotCancel) return <DisabledButton reason={cannotCancel}>{t("Cancel run")}</DisabledButton>;
  if (isOwn)
    return (
      <ActionButton variant="danger" action={cancelRunAction} input={{ id }}>
        {t("Cancel run")}
      </ActionButton>
    );
  return (
    <ReasonDialog
      trigger={t("Cancel run")}
      look={{ variant: "danger" }}
      title={t("Cancel {name}'s run?", { name: requester.name })}
      description={t("Effects that the run has already performed won't be undone.")}
      submit={t("Cancel run")}
      owner={requester.name}
      action={cancelRunAction}
      input={{ id }}
    />
  );
}
