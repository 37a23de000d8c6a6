import { useT } from "#use-t";
import { WEBHOOK_FORMAT_LABELS } from "@/components/connection/kinds";
import { getT } from "@/components/language/get-t";
import {
  EditWebhookDialog,
  MailServerDialog,
  NewWebhookDialog,
  TestDialog,
} from "@/components/notification/receiver-dialogs";
import { Badge } from "@/components/ui/badge";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Empty, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { listNamespaces } from "@/lib/features/identity/namespaces/list-namespaces";
import type { ListedReceiver } from "@/lib/features/notifications/list-receivers";
import { KIND_NAMES, KINDS } from "@/lib/features/notifications/shared/kinds";
import { LIMITS } from "@/lib/platform/limits";
import { listOf, type Message, msg, phrase, sentences } from "@/lib/platform/messages/message";
import { removeReceiverAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";

export async function Receivers({
  receivers,
  mayManage,
}: {
  receivers: ListedReceiver[];
  mayManage: boolean;
}) {
  const t = await getT();
  const { items: namespaces } = await load(listNamespaces, { limit: LIMITS.pageSize });
  return (
    <Section title={t("Mail server and webhooks")}>
      <Table
        rows={receivers}
        empty={
          <Empty title={t("Notifications appear only in the console")}>
            {mayManage
              ? t(
                  "Set up a mail server, or add a webhook for Slack, Feishu, DingTalk, WeCom or your own service.",
                )
              : t(
                  "An admin can set up a mail server, or add a webhook for Slack, Feishu, DingTalk, WeCom or your own service.",
                )}
          </Empty>
        }
        rowKey={({ id }) => id}
        columns={[
          {
            heading: t("Destination"),
            grows: true,
            cell: (receiver) => <Summary receiver={receiver} />,
          },
        ]}
        actions={(receiver) =>
          mayManage && (
            <div className="flex justify-end gap-2 max-sm:flex-col">
              <TestDialog receiver={receiver} />
              {receiver.format === "email" ? (
                <MailServerDialog isSet />
              ) : (
                <EditWebhookDialog webhook={receiver} namespaces={namespaces} />
              )}
              <ConfirmDialog
                trigger={t("Remove")}
                title={
                  receiver.format === "email"
                    ? t("Remove the mail server?")
                    : t("Remove {name}?", { name: receiver.name })
                }
                submit={receiver.format === "email" ? t("Remove mail server") : t("Remove webhook")}
                description={t(
                  "Pending deliveries will be discarded. The stored address can't be viewed, so you need your own copy to add it again.",
                )}
                action={removeReceiverAction}
                input={{ id: receiver.id }}
              />
            </div>
          )
        }
      />
      {mayManage && (
        <div className="flex flex-wrap gap-2">
          <NewWebhookDialog namespaces={namespaces} />
          {!receivers.some(({ format }) => format === "email") && <MailServerDialog isSet={false} />}
        </div>
      )}
    </Section>
  );
}

function Summary({ receiver }: { receiver: ListedReceiver }) {
  const t = useT();
  const { id, name, format, lastDelivery: last } = receiver;
  return (
    <div className="space-y-0.5">
      <p>
        <span className="mr-1 font-medium">{format === "email" ? t("Mail server") : name}</span>{" "}
        {!last ? (
          <Badge>{t("No deliveries")}</Badge>
        ) : last.cause ? (
          <Badge tone="bad">{t("Failing")}</Badge>
        ) : (
          <Badge tone="good">{t(msg("destination_working", "Working"))}</Badge>
        )}
      </p>
      <p className="text-xs text-muted">{t(describe(receiver))}</p>
      {last?.cause && (
        <p className="text-xs text-bad">
          {last.cause}{" "}
          <TextLink href={`/settings/notifications?receiver=${id}#deliveries`}>
            {t("View deliveries")}
          </TextLink>
        </p>
      )}
    </div>
  );
}

function describe({ format, host, kinds, namespaces }: ListedReceiver): Message {
  if (format === "email")
    return phrase("Sends email through {host}. Each person chooses which emails they get.", { host });
  const labels = KIND_NAMES.filter((kind) => kinds.includes(kind)).map((kind) => KINDS[kind].label);
  return sentences(
    phrase("{format} at {host}.", { format: WEBHOOK_FORMAT_LABELS[format], host }),
    labels.length === KIND_NAMES.length
      ? phrase("Events: all.")
      : phrase("{count, plural, =0 {Events: none.} other {Events: {events}.}}", {
          count: labels.length,
          events: listOf(labels),
        }),
    namespaces.length === 0
      ? phrase("Namespaces: all open namespaces.")
      : phrase("Namespaces: {namespaces}.", { namespaces: listOf(namespaces) }),
  );
}
