"use client";

import { useT } from "#use-t";
import { CertificateField, FormatFields, SecretField } from "@/components/connection/fields";
import { WEBHOOK_FORMAT_LABELS } from "@/components/connection/kinds";
import { LanguageField } from "@/components/language/language-select";
import { CheckboxGroup } from "@/components/ui/checkbox-group";
import { CopyBlock } from "@/components/ui/copy";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { FormValues } from "@/components/ui/use-action";
import { KIND_NAMES, type NotificationKind } from "@/lib/features/notifications/shared/kinds";
import type { ReceiverView, WebhookFormat } from "@/lib/features/notifications/shared/receivers";
import {
  createWebhookAction,
  setMailServerAction,
  testReceiverAction,
  updateWebhookAction,
} from "@/lib/surfaces/web/actions";

import { KindFields } from "./kind-fields";

export function MailServerDialog({ isSet }: { isSet: boolean }) {
  const t = useT();
  return (
    <FormDialog
      trigger={isSet ? t("Replace") : t("Set up mail server")}
      look={{ small: isSet }}
      title={t("Mail server")}
      description={t(
        "This mail server is used only for notifications. Skills send email through connections.",
      )}
      action={setMailServerAction}
      toInput={(values) => ({ url: values.text("url"), certificate: values.text("certificate") })}
      fields={["url", "certificate"]}
      submit={t("Save")}
    >
      <SecretField
        label={t("Address")}
        name="url"
        hint={t(
          "Use smtp://USER:PASSWORD@HOST:587?from=SENDER, or smtps:// for port 465. The address is stored encrypted. After you save, only its host is shown.",
        )}
      />
      <CertificateField />
    </FormDialog>
  );
}

export function TestDialog({ receiver }: { receiver: ReceiverView }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Test")}
      look={{ small: true }}
      title={receiver.format === "email" ? t("Test mail server") : t("Test {name}", { name: receiver.name })}
      description={
        receiver.format === "email"
          ? t("A test email will be sent to you.")
          : t("A test message will be sent to {host}.", { host: receiver.host })
      }
      action={testReceiverAction}
      toInput={() => ({ id: receiver.id })}
      submit={t("Send test")}
      result={({ to, cause }) => (
        <Notice tone={cause ? "bad" : "good"} title={cause ?? t("Sent to {to}.", { to })} />
      )}
    />
  );
}

type Namespaces = { name: string; visibility: "open" | "private" }[];

const readSubscription = (values: FormValues) => ({
  name: values.text("name"),
  kinds: values.all<NotificationKind>("kinds"),
  namespaces: values.all("namespaces"),
  language: values.text("language"),
});

export function NewWebhookDialog({ namespaces }: { namespaces: Namespaces }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("New webhook")}
      look={{ variant: "primary" }}
      action={createWebhookAction}
      toInput={(values) => ({
        ...readSubscription(values),
        format: values.all<WebhookFormat>("format").find(Boolean),
        url: values.text("url"),
        botSecret: values.text("botSecret"),
      })}
      fields={["name", "url", "botSecret"]}
      submit={t("Add webhook")}
      result={({ format, signingSecret }) => (
        <div className="space-y-3">
          <p>
            {format === "standard"
              ? t(
                  "Copy the signing secret now. It won't be shown again. Use it with any Standard Webhooks library to verify messages.",
                )
              : t(
                  "Webhook added. This signing secret won't be shown again. Chat services don't use it, so keep it only if you verify messages in your own relay.",
                )}
          </p>
          <CopyBlock text={signingSecret} />
        </div>
      )}
    >
      <TextField label={t("Name")} name="name" />
      <SecretField
        label={t("Address")}
        name="url"
        hint={t("The address is stored encrypted. After you save, only its host is shown.")}
      />
      <FormatFields
        labels={WEBHOOK_FORMAT_LABELS}
        secretHint={t(
          "For a Feishu or DingTalk bot that has signature verification (签名校验 or 加签) turned on. If the bot filters by keyword, add the keyword “Skillyard”.",
        )}
      />
      <LanguageField label={t("Message language")} />
      <KindFields legend={t("Events to send")} chosen={KIND_NAMES} />
      <NamespaceFields namespaces={namespaces} chosen={[]} />
    </FormDialog>
  );
}

export function EditWebhookDialog({
  webhook,
  namespaces,
}: {
  webhook: ReceiverView;
  namespaces: Namespaces;
}) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Edit")}
      look={{ small: true }}
      title={t("Edit {name}", { name: webhook.name })}
      description={t("To change the address or secret, add a new webhook and remove this one.")}
      action={updateWebhookAction}
      toInput={(values) => ({ id: webhook.id, ...readSubscription(values) })}
      fields={["name"]}
      submit={t("Save")}
    >
      <TextField label={t("Name")} name="name" defaultValue={webhook.name} />
      <LanguageField label={t("Message language")} chosen={webhook.language} />
      <KindFields legend={t("Events to send")} chosen={webhook.kinds} />
      <NamespaceFields namespaces={namespaces} chosen={webhook.namespaces} />
    </FormDialog>
  );
}

function NamespaceFields({ namespaces, chosen }: { namespaces: Namespaces; chosen: string[] }) {
  const t = useT();
  return (
    <CheckboxGroup
      legend={t("Limit to namespaces")}
      hint={t(
        "If you select none, the webhook gets events from all open namespaces, but not from private ones.",
      )}
      name="namespaces"
      choices={namespaces.map(({ name, visibility }) => ({
        value: name,
        label: visibility === "private" ? t("{name} (private)", { name }) : name,
      }))}
      chosen={chosen}
    />
  );
}
