"use client";

import { useRouter } from "next/navigation";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { CheckboxGroup } from "@/components/ui/checkbox-group";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { deleteCollectionAction, requireCollectionAction } from "@/lib/surfaces/web/actions";

interface Address {
  namespace: string;
  name: string;
}

export function DeleteCollectionDialog({
  address,
  title,
  isImported,
}: {
  address: Address;
  title: string;
  isImported: boolean;
}) {
  const t = useT();
  const router = useRouter();
  return (
    <FormDialog
      trigger={t("Delete collection")}
      look={{ variant: "danger" }}
      title={t("Delete the collection “{title}”?", { title })}
      description={t(
        "Its skills stay in the catalog, but people can no longer install or update this collection. This can't be undone.",
      )}
      action={deleteCollectionAction}
      toInput={() => address}
      onDone={() => router.replace("/collections")}
      submit={t("Delete collection")}
      variant="danger"
    >
      {isImported && <Notice title={t("The next import or sync of its plugin will create it again.")} />}
    </FormDialog>
  );
}

export function RequireDialog({
  address,
  groups,
  requiredFor,
}: {
  address: Address;
  groups: string[];
  requiredFor: string[];
}) {
  const t = useT();
  if (groups.length === 0)
    return (
      <p className="text-xs text-muted">
        {t.rich("To require it, first <link>create a group</link>.", {
          link: (text) => <TextLink href="/settings/people?groups=true">{text}</TextLink>,
        })}
      </p>
    );
  return (
    <FormDialog
      trigger={t("Choose groups")}
      look={{ small: true }}
      title={t("Require collection")}
      description={t(
        "Members of these groups are notified, and their connected agents install the collection automatically. While it is required, only admins can change it.",
      )}
      action={requireCollectionAction}
      toInput={({ all }) => ({ ...address, groups: all("groups") })}
      submit={t("Save groups")}
      result={({ unreached }, close) => (
        <div className="space-y-4">
          <Notice tone={unreached > 0 ? "warn" : "good"} title={t("Saved")}>
            {unreached > 0 &&
              t(
                "{count, plural, one {# member} other {# members}} can't see the namespace {namespace}, and won't get this collection until they have a role there.",
                { count: unreached, namespace: address.namespace },
              )}
          </Notice>
          <Button autoFocus onClick={close}>
            {t("Done")}
          </Button>
        </div>
      )}
    >
      <CheckboxGroup
        legend={t("Groups")}
        hidesLegend
        name="groups"
        choices={groups.map((value) => ({ value }))}
        chosen={requiredFor}
      />
    </FormDialog>
  );
}
