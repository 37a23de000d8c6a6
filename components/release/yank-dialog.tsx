"use client";

import { useT } from "#use-t";
import { DependentList } from "@/components/skill/dependent-list";
import { callApi } from "@/components/ui/call-api";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { Dependent } from "@/lib/features/registry/catalog/list-dependents";
import { yankVersionAction } from "@/lib/surfaces/web/actions";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { RecallNotice } from "./recall-notice";

export function YankDialog({ skill, version }: { skill: string; version: string }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Yank")}
      look={{ variant: "danger", small: true }}
      title={t("Yank {skill}@{version}", { skill, version })}
      description={t(
        "This version will never start another run, even one that is already approved. If it is the live version, the skill rolls back to an earlier version where possible. This can't be undone.",
      )}
      action={yankVersionAction}
      toInput={({ text, checked }) => ({ skill, version, reason: text("reason"), force: checked("force") })}
      fields={["reason"]}
      variant="danger"
      submit={t("Yank version")}
    >
      <AffectedDependents skill={skill} version={version} />
      <RecallNotice skill={skill} change={{ yank: version }} />
      <TextField label={t("Reason")} name="reason" />
    </FormDialog>
  );
}

const listAffected = (path: string) => callApi<{ items: Dependent[] }>(path);

/** Lists what the yank would break. `force` is sent only once the user has seen that list. */
function AffectedDependents({ skill, version }: { skill: string; version: string }) {
  const t = useT();
  const { outcome } = useDebouncedQuery(
    listAffected,
    withQuery(`/skills/${skill}/dependents`, { version }),
    0,
  );
  if (!outcome?.ok || outcome.value.items.length === 0) return null;
  return (
    <>
      <DependentList title={t("The following will stop working")} dependents={outcome.value.items} />
      <input type="hidden" name="force" value="true" />
    </>
  );
}
