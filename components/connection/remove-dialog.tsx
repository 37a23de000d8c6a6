import { useT } from "#use-t";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import type { NamespacedName } from "@/lib/features/connections/shared/names";
import type { ActionResult } from "@/lib/platform/errors/problem";

export function RemoveDialog({
  named: { namespace, name },
  remove,
}: {
  named: NamespacedName;
  remove: (named: NamespacedName) => Promise<ActionResult<unknown>>;
}) {
  const t = useT();
  return (
    <ConfirmDialog
      trigger={t("Remove")}
      title={t("Remove {name}?", { name })}
      submit={t("Remove {name}", { name })}
      description={t(
        "Skills in {namespace} that need {name} will become unavailable. The stored value can't be viewed, so you need your own copy to add it again.",
        { namespace, name },
      )}
      action={remove}
      input={{ namespace, name }}
    />
  );
}
