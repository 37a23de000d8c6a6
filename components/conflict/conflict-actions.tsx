import { useT } from "#use-t";
import { DeprecateDialog } from "@/components/release/retire-dialogs";
import { ActionButton } from "@/components/ui/action-button";
import { dismissConflictAction } from "@/lib/surfaces/web/actions";

import type { CardSide } from "./card-data";
import { NotForDialog } from "./not-for-dialog";

/** The ways to resolve a conflict by changing one of its two skills. */
export function ResolveActions({
  side: { skill, version, description, synced },
  other,
  score,
}: {
  side: CardSide;
  other: string;
  score: number;
}) {
  const t = useT();
  return (
    <div className="flex flex-wrap items-center gap-2 pt-1">
      {!synced && <NotForDialog {...{ skill, version, other, score }} description={description.join("")} />}
      <DeprecateDialog
        small
        skill={skill}
        trigger={t("Deprecate and redirect")}
        replacement={{ skill: other }}
        parameters={[]}
      />
      {synced && (
        <p className="text-xs text-muted">{t("This skill is synced. Add a “not for” line at its source.")}</p>
      )}
    </div>
  );
}

export function DismissButton({
  skill,
  other,
  isDismissed,
}: {
  skill: string;
  other: string;
  isDismissed: boolean;
}) {
  const t = useT();
  return (
    <ActionButton
      small
      variant="quiet"
      action={dismissConflictAction}
      input={{ skill, other, dismissed: !isDismissed }}
    >
      {isDismissed ? (
        t("Reopen conflict")
      ) : (
        <span>
          {t.rich("Dismiss<detail> until either skill changes</detail>", {
            detail: (text) => <span className="max-sm:sr-only">{text}</span>,
          })}
        </span>
      )}
    </ActionButton>
  );
}
