import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { NamespaceDialog, NewNamespaceDialog } from "@/components/people/namespace-dialogs";
import { namespacePolicyPath } from "@/components/policy/rule-list";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { TitleLink } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { listNamespaces } from "@/lib/features/identity/namespaces/list-namespaces";
import { can } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { msg, phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Namespaces"));

export default async function NamespacesPage() {
  const t = await getT();
  const person = await currentPerson();
  const { items } = await load(listNamespaces, { limit: LIMITS.pageSize });
  return (
    <SettingsPage
      current="namespaces"
      lead={t("Use namespaces to group skills and control who has access to them.")}
      action={can(person, "settings.manage", null) && <NewNamespaceDialog />}
    >
      <Table
        rows={items}
        rowKey={(namespace) => namespace.name}
        columns={[
          {
            heading: t("Namespace"),
            grows: true,
            cell: ({ name, visibility, selfConfirm, selfReview, reviewAll, allowSnippets }) => (
              <div className="flex flex-wrap items-center gap-2">
                <TitleLink href={withQuery("/skills", { namespace: name })}>{name}</TitleLink>
                {visibility === "private" ? (
                  <Badge tone="accent">{t("Private")}</Badge>
                ) : (
                  <Badge>{t(msg("visibility_open", "Open"))}</Badge>
                )}
                {reviewAll && <Badge>{t("Every version reviewed")}</Badge>}
                {allowSnippets && <Badge>{t("Snippets allowed")}</Badge>}
                {selfConfirm && <Badge tone="warn">{t("Self-confirmation")}</Badge>}
                {selfReview && <Badge tone="warn">{t("Self-review")}</Badge>}
              </div>
            ),
          },
          { heading: t(msg("skills_field", "Skills")), numeric: true, cell: (namespace) => namespace.skills },
        ]}
        actions={(namespace) => (
          <div className="flex gap-2 max-sm:flex-col">
            <ButtonLink small href={namespacePolicyPath(namespace.name)}>
              {t("Approval policy")}
            </ButtonLink>
            {can(person, "settings.manage", namespace.name) && <NamespaceDialog namespace={namespace} />}
          </div>
        )}
      />
    </SettingsPage>
  );
}
