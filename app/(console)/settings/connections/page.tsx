import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { ConnectionDialog, TestDialog } from "@/components/connection/connection-dialogs";
import { CONNECTION_FORMAT_LABELS, KIND_LABELS } from "@/components/connection/kinds";
import { RemoveDialog } from "@/components/connection/remove-dialog";
import { getT, pageTitle } from "@/components/language/get-t";
import { Empty } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listConnections } from "@/lib/features/connections/list-connections";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";
import { removeConnectionAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Connections"));

export default async function ConnectionsPage() {
  const t = await getT();
  const person = await currentPerson();
  const { items } = await load(listConnections, { limit: LIMITS.pageSize });
  const managed = namespacesWhere(person, "settings.manage");
  return (
    <SettingsPage
      current="connections"
      lead={t(
        "Connections are the databases, mail servers and webhooks that a namespace's skills can use. A skill refers to a connection by name, and never sees its credentials.",
      )}
      action={managed.length > 0 && <ConnectionDialog namespaces={managed} />}
    >
      <Table
        rows={items}
        empty={
          <Empty title={t("No connections")}>
            {t("A skill that needs a connection is unavailable until the connection is added here.")}
          </Empty>
        }
        rowKey={({ namespace, name }) => `${namespace}/${name}`}
        columns={[
          {
            heading: t("Connection"),
            grows: true,
            cell: ({ namespace, name, kind, host, port, format }) => (
              <>
                <p>
                  <span className="mr-1 font-medium">{name}</span>{" "}
                  <span className="text-xs text-muted">{namespace}</span>
                </p>
                <p className="text-xs text-muted">
                  {format
                    ? t("{kind} at {host}, port {port}. Format: {format}", {
                        kind: KIND_LABELS[kind],
                        host,
                        port,
                        format: CONNECTION_FORMAT_LABELS[format],
                      })
                    : t("{kind} at {host}, port {port}", { kind: KIND_LABELS[kind], host, port })}
                </p>
              </>
            ),
          },
          { heading: t("Updated"), secondary: true, cell: ({ updatedAt }) => <Time at={updatedAt} /> },
        ]}
        actions={(connection) =>
          managed.includes(connection.namespace) && (
            <div className="flex justify-end gap-2 max-sm:flex-col">
              <TestDialog connection={connection} />
              <ConnectionDialog namespaces={managed} replacing={connection} />
              <RemoveDialog named={connection} remove={removeConnectionAction} />
            </div>
          )
        }
      />
    </SettingsPage>
  );
}
