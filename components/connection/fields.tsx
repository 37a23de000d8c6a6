"use client";

import { type ComponentProps, useState } from "react";

import { useT } from "#use-t";
import { SelectField, TextAreaField, TextField } from "@/components/ui/field";
import type { Message } from "@/lib/platform/messages/message";

/** For an address or a secret that is pasted once and never shown again. */
export function SecretField(props: ComponentProps<typeof TextField>) {
  return <TextField spellCheck={false} className="font-mono sm:text-xs" {...props} />;
}

const PEM_HEADER = "-----BEGIN CERTIFICATE-----";

export function CertificateField() {
  const t = useT();
  return (
    <TextAreaField
      label={t("Certificate (optional)")}
      hint={t(
        "If the server uses a self-signed certificate or a private CA, paste that certificate to trust it.",
      )}
      name="certificate"
      rows={3}
      spellCheck={false}
      placeholder={PEM_HEADER}
      className="font-mono sm:text-xs"
    />
  );
}

/** A webhook's `format`, which is empty to have it detected, and its `botSecret`. */
export function FormatFields({
  labels,
  secretHint,
}: {
  labels: Record<string, Message>;
  secretHint: string;
}) {
  const t = useT();
  const [format, setFormat] = useState("");
  return (
    <>
      <SelectField
        label={t("Format")}
        name="format"
        value={format}
        onChange={(event) => setFormat(event.target.value)}
        choices={[
          ["", t("Detect automatically")],
          ...Object.entries(labels).map(([value, label]): [string, string] => [value, t(label)]),
        ]}
      />
      {["", "feishu", "dingtalk"].includes(format) && (
        <SecretField label={t("Bot secret (optional)")} name="botSecret" hint={secretHint} />
      )}
    </>
  );
}
