"use client";

import { useState } from "react";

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
const ADDRESSES = {
  [KIND_LABELS.postgres]: "postgresql://USER:PASSWORD@HOST:5432/DATABASE",
  [KIND_LABELS.mysql]: "mysql://USER:PASSWORD@HOST:3306/DATABASE",
  [KIND_LABELS.smtp]: "smtp://USER:PASSWORD@HOST:587?from=SENDER",
  [KIND_LABELS.webhook]: "https://HOST/PATH",
};

export function ConnectionDialog({
  namespaces,
  replacing,
}: {
  namespaces: string[];
  replacing?: ConnectionView;
}) {
  return (
    <FormDialog
      trigger={replacing ? "Replace" : "New connection"}
      look={replacing ? { small: true } : { variant: "primary" }}
      title={replacing ? `Replace ${replacing.name}` : "New connection"}
      action={setConnectionAction}
      toInput={(values) => ({
        ...readName(values, replacing),
        url: values.text("url"),
        format: values.all<ConnectionFormat>("format").find(Boolean),
        botSecret: values.text("botSecret"),
        certificate: values.text("certificate"),
      })}
      fields={["name", "url", "format", "botSecret", "certificate"]}
      submit="Save"
    >
      {!replacing && <NameFields namespaces={namespaces} field="permissions.connections" />}
      <AddressFields />
    </FormDialog>
  );
}

/** Shows example URLs until the typed URL's kind is known, and then the fields for that kind. */
function AddressFields() {
  const [scheme, setScheme] = useState("");
  return (
    <>
      <SecretField
        label="Address"
        name="url"
        hint="It is stored encrypted, and only its host is shown again."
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
          <DetailList details={ADDRESSES} />
        </div>
      )}
      {scheme === "http" ? (
        <FormatFields
          labels={CONNECTION_FORMAT_LABELS}
          secretHint="For a Feishu or DingTalk bot that checks signatures (签名校验 or 加签)."
        />
      ) : (
        scheme && <CertificateField />
      )}
    </>
  );
}

export function TestDialog({ connection: { namespace, name } }: { connection: ConnectionView }) {
  return (
    <FormDialog
      trigger="Test"
      look={{ small: true }}
      title={`Test ${name}`}
      description="The server signs in through it, and sends nothing."
      action={tryConnectionAction}
      toInput={() => ({ namespace, name })}
      submit="Test it"
      result={({ works, message }) => <Notice tone={works ? "good" : "bad"} title={message} />}
    />
  );
}

export function SecretDialog({ namespaces, replacing }: { namespaces: string[]; replacing?: SecretView }) {
  return (
    <FormDialog
      trigger={replacing ? "Replace" : "New secret"}
      look={replacing ? { small: true } : { variant: "primary" }}
      title={replacing ? `Replace ${replacing.name}` : "New secret"}
      action={setSecretAction}
      toInput={(values) => ({ ...readName(values, replacing), value: values.text("value") })}
      fields={["name", "value"]}
      submit="Save"
    >
      {!replacing && <NameFields namespaces={namespaces} field="permissions.secrets" />}
      {/* A one-line field would drop the line breaks of a pasted key. */}
      <TextAreaField
        label="Value"
        hint="It is stored encrypted, and never shown again."
        name="value"
        rows={3}
        autoComplete="off"
        spellCheck={false}
      />
    </FormDialog>
  );
}

function NameFields({ namespaces, field }: { namespaces: string[]; field: string }) {
  return (
    <>
      <NamespaceField namespaces={namespaces} />
      <TextField
        label="Name"
        name="name"
        hint={`The name that skills list under ${field}. If it is taken, this replaces what is there.`}
      />
    </>
  );
}

function readName({ text }: FormValues, replacing?: NamespacedName): NamespacedName {
  return { namespace: replacing?.namespace ?? text("namespace"), name: replacing?.name ?? text("name") };
}
