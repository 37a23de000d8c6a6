import { ShareLinkDialog } from "@/components/connect/share-link-dialog";
import { getT } from "@/components/language/get-t";
import { DisabledButton } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Empty } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listShareLinks } from "@/lib/features/agents/list-share-links";
import { canSomewhere, namespacesWhere } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { revokeShareLinkAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export async function ShareLinks() {
  const t = await getT();
  const person = await currentPerson();
  const namespaces = namespacesWhere(person, "skills.publish");
  const links = canSomewhere(person, "sources.read")
    ? (await load(listShareLinks, { limit: LIMITS.pageSize })).items
    : [];
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p className="max-w-2xl text-muted">
          {t.rich(
            "A share link lets anyone install live versions with <code>npx skills add</code>, without an account. The link stops working when it expires or is revoked, or when its creator can no longer publish to the namespace.",
            { code: (text) => <code className="text-xs">{text}</code> },
          )}
        </p>
        {namespaces.length > 0 ? (
          <ShareLinkDialog namespaces={namespaces} />
        ) : (
          <DisabledButton reason={t("Only publishers can create share links.")}>
            {t("New share link")}
          </DisabledButton>
        )}
      </div>
      <Table
        rows={links}
        empty={
          <Empty title={t("No share links to show")}>
            {t.rich("Anyone with an account can use <code>skillyard install</code> instead.", {
              code: (text) => <code>{text}</code>,
            })}
          </Empty>
        }
        rowKey={({ id }) => id}
        columns={[
          {
            heading: t("Shared skills"),
            grows: true,
            cell: ({ namespace, skills }) => (
              <span className="line-clamp-2">
                {skills.join(", ") || t("All skills in {namespace}", { namespace })}
              </span>
            ),
          },
          { heading: t("Created by"), secondary: true, cell: ({ maker }) => maker },
          {
            heading: t("Last used"),
            secondary: true,
            cell: ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : t("Never")),
          },
          { heading: t("Expires"), cell: ({ expiresAt }) => <Time at={expiresAt} /> },
        ]}
        actions={({ id, namespace }) =>
          namespaces.includes(namespace) && (
            <ConfirmDialog
              trigger={t("Revoke")}
              title={t("Revoke this share link?")}
              submit={t("Revoke link")}
              description={t(
                "The link can no longer be used to install or update skills. Copies that are already installed aren't affected.",
              )}
              action={revokeShareLinkAction}
              input={{ id }}
            />
          )
        }
      />
    </>
  );
}
