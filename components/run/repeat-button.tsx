"use client";

import { useRouter } from "next/navigation";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import type { ButtonStyle } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { useIdempotent } from "@/components/ui/use-idempotent";
import { repeatRunAction } from "@/lib/surfaces/web/actions";

interface Props extends ButtonStyle {
  id: string;
  label: string;
  /** Describes the effects that would be repeated. If set, the user must confirm. */
  warning: string | null;
}

export function RepeatButton({ id, label, warning, ...look }: Props) {
  const t = useT();
  const router = useRouter();
  const action: typeof repeatRunAction = useIdempotent(repeatRunAction);
  const input = { id, fromStart: true };
  if (!warning)
    return (
      <ActionButton {...look} action={action} input={input} thenOpen="/runs">
        {label}
      </ActionButton>
    );
  return (
    <FormDialog
      trigger={label}
      look={look}
      title={t("Repeat this run's effects?")}
      action={action}
      toInput={() => input}
      variant="danger"
      submit={t("Start over")}
      onDone={(run) => router.push(`/runs/${run.id}`)}
    >
      <p className="wrap-anywhere">{warning}</p>
    </FormDialog>
  );
}
