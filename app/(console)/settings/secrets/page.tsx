import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { SecretDialog } from "@/components/connection/connection-dialogs";
import { RemoveDialog } from "@/components/connection/remove-dialog";
import { getT, pageTitle } from "@/components/language/get-t";
import { Empty } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listSecrets } from "@/lib/features/connections/list-secrets";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";
import { removeSecretAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Secrets"));

export default async function SecretsPage() {
  const t = await getT();
  const person = await currentPerson();
  const { items } = await load(listSecrets, { limit: LIMITS.pageSize });
  const managed = namespacesWhere(person, "settings.manage");
  return (
    <SettingsPage
      current="secrets"
      lead={t(
        "A reviewed skill receives the secrets that it declares as environment variables. Secret values are masked in run logs and results.",
      )}
      action={managed.length > 0 && <SecretDialog namespaces={managed} />}
    >
      <Table
        rows={items}
        empty={
          <Empty title={t("No secrets")}>
            {t("A skill that needs a secret is unavailable until the secret is added here.")}
          </Empty>
        }
        rowKey={({ namespace, name }) => `${namespace}/${name}`}
        columns={[
          {
            heading: t("Secret"),
            grows: true,
            cell: ({ namespace, name }) => (
              <>
                <span className="mr-1 font-mono text-xs font-semibold">{name}</span>{" "}
                <span className="text-xs text-muted">{namespace}</span>
              </>
            ),
          },
          { heading: t("Updated"), secondary: true, cell: ({ updatedAt }) => <Time at={updatedAt} /> },
        ]}
        actions={(secret) =>
          managed.includes(secret.namespace) && (
            <div className="flex justify-end gap-2 max-sm:flex-col">
              <SecretDialog namespaces={managed} replacing={secret} />
              <RemoveDialog named={secret} remove={removeSecretAction} />
            </div>
          )
        }
      />
    </SettingsPage>
  );
}
