"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { NamespaceField } from "@/components/skill/namespace-field";
import { TextAreaField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { DetailList } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { FormValues } from "@/components/ui/use-action";
import type { ConnectionFormat } from "@/lib/engine/capabilities/connection";
import type { NamespacedName } from "@/lib/features/connections/shared/names";
import type { ConnectionView, SecretView } from "@/lib/features/connections/shared/views";
import { setConnectionAction, setSecretAction, tryConnectionAction } from "@/lib/surfaces/web/actions";

import { CertificateField, FormatFields, SecretField } from "./fields";
import { CONNECTION_FORMAT_LABELS, KIND_LABELS } from "./kinds";

/** An example URL for each kind of connection. The URL's scheme decides the kind. */
const ADDRESSES = [
  [KIND_LABELS.postgres, "postgresql://USER:PASSWORD@HOST:5432/DATABASE"],
  [KIND_LABELS.mysql, "mysql://USER:PASSWORD@HOST:3306/DATABASE"],
  [KIND_LABELS.smtp, "smtp://USER:PASSWORD@HOST:587?from=SENDER"],
  [KIND_LABELS.webhook, "https://HOST/PATH"],
] as const;

export function ConnectionDialog({
  namespaces,
  replacing,
}: {
  namespaces: string[];
  replacing?: ConnectionView;
}) {
  const t = useT();
  return (
    <FormDialog
      trigger={replacing ? t("Replace") : t("New connection")}
      look={replacing ? { small: true } : { variant: "primary" }}
      title={replacing ? t("Replace {name}", { name: replacing.name }) : t("New connection")}
      action={setConnectionAction}
      toInput={(values) => ({
        ...readName(values, replacing),
        url: values.text("url"),
        format: values.all<ConnectionFormat>("format").find(Boolean),
        botSecret: values.text("botSecret"),
        certificate: values.text("certificate"),
      })}
      fields={["name", "url", "format", "botSecret", "certificate"]}
      submit={t("Save")}
    >
      {!replacing && <NameFields namespaces={namespaces} field="permissions.connections" />}
      <AddressFields />
    </FormDialog>
  );
}

/** Shows example URLs until the typed URL's kind is known, and then the fields for that kind. */
function AddressFields() {
  const t = useT();
  const [scheme, setScheme] = useState("");
  return (
    <>
      <SecretField
        label={t("Address")}
        name="url"
        hint={t("The address is stored encrypted. After you save, only its host is shown.")}
        onChange={(event) =>
          setScheme(
            /^\s*(http|postgres|mysql|mariadb|smtp)[\w+]*:\/\/\S*[./?]/i
              .exec(event.target.value)?.[1]
              ?.toLowerCase() ?? "",
          )
        }
      />
      {!scheme && (
        <div className="rounded-lg bg-panel p-3 text-xs">
          <DetailList
            details={Object.fromEntries(
              ADDRESSES.map(([kind, url]) => [t(kind), <code key={url}>{url}</code>]),
            )}
          />
        </div>
      )}
      {scheme === "http" ? (
        <FormatFields
          labels={CONNECTION_FORMAT_LABELS}
          secretHint={t(
            "For a Feishu or DingTalk bot that has signature verification (签名校验 or 加签) turned on.",
          )}
        />
      ) : (
        scheme && <CertificateField />
      )}
    </>
  );
}

export function TestDialog({ connection: { namespace, name } }: { connection: ConnectionView }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Test")}
      look={{ small: true }}
      title={t("Test {name}", { name })}
      description={t("Skillyard connects and signs in to check the connection. Nothing is sent.")}
      action={tryConnectionAction}
      toInput={() => ({ namespace, name })}
      submit={t("Test connection")}
      result={({ works, message }) => <Notice tone={works ? "good" : "bad"} title={message} />}
    />
  );
}

export function SecretDialog({ namespaces, replacing }: { namespaces: string[]; replacing?: SecretView }) {
  const t = useT();
  return (
    <FormDialog
      trigger={replacing ? t("Replace") : t("New secret")}
      look={replacing ? { small: true } : { variant: "primary" }}
      title={replacing ? t("Replace {name}", { name: replacing.name }) : t("New secret")}
      action={setSecretAction}
      toInput={(values) => ({ ...readName(values, replacing), value: values.text("value") })}
      fields={["name", "value"]}
      submit={t("Save")}
    >
      {!replacing && <NameFields namespaces={namespaces} field="permissions.secrets" />}
      {/* A one-line field would drop the line breaks of a pasted key. */}
      <TextAreaField
        label={t("Value")}
        hint={t("The value is stored encrypted, and won't be shown again.")}
        name="value"
        rows={3}
        autoComplete="off"
        spellCheck={false}
      />
    </FormDialog>
  );
}

function NameFields({ namespaces, field }: { namespaces: string[]; field: string }) {
  const t = useT();
  return (
    <>
      <NamespaceField namespaces={namespaces} />
      <TextField
        label={t("Name")}
        name="name"
        hint={t.rich(
          "The name that skills list under {field}. If the name already exists, its value is replaced.",
          { field: <code>{field}</code> },
        )}
      />
    </>
  );
}

function readName({ text }: FormValues, replacing?: NamespacedName): NamespacedName {
  return { namespace: replacing?.namespace ?? text("namespace"), name: replacing?.name ?? text("name") };
}
