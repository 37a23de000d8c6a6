import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { NamespaceDialog, NewNamespaceDialog } from "@/components/people/namespace-dialogs";
import { namespacePolicyPath } from "@/components/policy/rule-list";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { capitalize } from "@/components/ui/format";
import { TitleLink } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { listNamespaces } from "@/lib/features/identity/namespaces/list-namespaces";
import { can } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

export const metadata = { title: "Namespaces" };

export default async function NamespacesPage() {
  const person = await currentPerson();
  const { items } = await load(listNamespaces, { limit: LIMITS.pageSize });
  return (
    <SettingsPage
      current="namespaces"
      lead="A namespace groups skills, and the roles that go with them."
      action={can(person, "settings.manage", null) && <NewNamespaceDialog />}
    >
      <Table
        rows={items}
        rowKey={(namespace) => namespace.name}
        columns={[
          {
            heading: "Namespace",
            grows: true,
            cell: ({ name, visibility, selfConfirm, selfReview, reviewAll, allowSnippets }) => (
              <div className="flex flex-wrap items-center gap-2">
                <TitleLink href={withQuery("/skills", { namespace: name })}>{name}</TitleLink>
                <Badge tone={visibility === "private" ? "accent" : "neutral"}>{capitalize(visibility)}</Badge>
                {reviewAll && <Badge>Every version reviewed</Badge>}
                {allowSnippets && <Badge>Snippets allowed</Badge>}
                {selfConfirm && <Badge tone="warn">Self-confirmation</Badge>}
                {selfReview && <Badge tone="warn">Self-review</Badge>}
              </div>
            ),
          },
          { heading: "Skills", numeric: true, cell: (namespace) => namespace.skills },
        ]}
        actions={(namespace) => (
          <div className="flex gap-2 max-sm:flex-col">
            <ButtonLink small href={namespacePolicyPath(namespace.name)}>
              Approval policy
            </ButtonLink>
            {can(person, "settings.manage", namespace.name) && <NamespaceDialog namespace={namespace} />}
          </div>
        )}
      />
    </SettingsPage>
  );
}
