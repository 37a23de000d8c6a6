"use client";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import type { NotificationKind } from "@/lib/features/notifications/shared/kinds";
import { setEmailChoicesAction } from "@/lib/surfaces/web/actions";

import { KindFields } from "./kind-fields";

export function EmailChoices({ email, kinds }: { email: string; kinds: NotificationKind[] }) {
  const t = useT();
  return (
    <ActionForm
      action={setEmailChoicesAction}
      toInput={(values) => ({ kinds: values.all<NotificationKind>("kinds") })}
      submit={t("Save")}
      variant="secondary"
    >
      <KindFields
        legend={t("Email {email} about these events when they involve you", { email })}
        chosen={kinds}
      />
    </ActionForm>
  );
}
