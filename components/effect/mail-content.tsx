"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";

import { useT } from "#use-t";
import type { EffectField } from "@/lib/engine/capabilities/effect";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

import { createFieldPicker, FieldTable, Part } from "./field-table";
import { findUnnamedRecipients } from "./mail-recipients";
import { RecipientList } from "./recipients";
import { nameVariables } from "./segments";
import { Fold, useShowMore } from "./show-more";
import { FieldValue, LONG_TEXT } from "./value";

// Only in the browser, and only for a mail that has HTML: the parser is large, and a hostile mail can keep it busy.
const MailHtml = dynamic(() => import("./mail-html").then((module) => module.MailHtml), {
  ssr: false,
  loading: LoadingHtml,
});

function LoadingHtml() {
  const t = useT();
  return <p className="text-muted">{t("Loading the HTML version…")}</p>;
}

const ORDINARY_HEADERS = /^(date|message-id|mime-version|content-type|content-transfer-encoding|x-mailer)$/i;

export function MailContent({ targets, fields }: { targets: string[]; fields: EffectField[] }) {
  const t = useT();
  const pick = createFieldPicker(fields);
  const subject = pick.first("header", /^subject$/i);
  const addressed = pick.all("header", /^(to|cc)$/i);
  const senders = pick.all("header", /^(from|reply-to)$/i);
  const [text, html] = [pick.first("body", /^text$/), pick.first("body", /^html$/)];
  const [attachments, ordinary] = [pick.all("attachment"), pick.all("header", ORDINARY_HEADERS)];
  // A mail that Skillyard composes has only a subject, and gets a To header that names every recipient.
  const isComposed = fields.every(({ part, name }) => part !== "header" || name === "subject");
  const unnamed = findUnnamedRecipients(
    isComposed ? [] : targets,
    addressed.map(({ value }) => value),
  );
  const [shownFiles, moreFiles] = useShowMore(attachments, 10);
  const headerLine = (field: EffectField, index: number) => (
    <HeaderLine key={index} label={t(HEADER_LABELS[field.name.toLowerCase()]!)}>
      <FieldValue field={field} />
    </HeaderLine>
  );
  return (
    <>
      <div className="divide-y overflow-hidden rounded-lg border *:px-3 *:py-2.5">
        <div className="space-y-1.5 bg-panel">
          <div className="text-base font-semibold">
            {subject?.value ? (
              <FieldValue field={subject} />
            ) : (
              <span className="text-muted">{t("No subject")}</span>
            )}
          </div>
          <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-0.5">
            {senders.map(headerLine)}
            <HeaderLine label={t(msg("mail_sent_to_label", "Sent to"))}>
              <RecipientList addresses={targets} unnamed={unnamed} />
            </HeaderLine>
            {addressed.map(headerLine)}
          </dl>
        </div>
        {text && (
          <div>
            <FieldValue field={text} limit={LONG_TEXT} />
          </div>
        )}
        {html && (
          <Part title={t("HTML version, which most recipients see. Shown without styles or images.")}>
            {!html.file && <MailHtml html={nameVariables(t, html)} />}
            <Fold title={t("HTML source")}>
              <div className="font-mono text-xs">
                <FieldValue field={html} limit={LONG_TEXT} />
              </div>
            </Fold>
          </Part>
        )}
        {attachments.length > 0 && (
          <ul aria-label={t("Attachments")} className="space-y-1.5 bg-panel">
            {shownFiles.map((field, index) => (
              <li key={index}>
                <FieldValue field={field} />
              </li>
            ))}
            {moreFiles && <li>{moreFiles}</li>}
          </ul>
        )}
      </div>
      <FieldTable title={t("Other content")} fields={pick.rest()} />
      {ordinary.length > 0 && (
        <Fold title={t("Technical headers ({count, number})", { count: ordinary.length })}>
          <FieldTable fields={ordinary} />
        </Fold>
      )}
    </>
  );
}

const HEADER_LABELS: Record<string, Message> = {
  from: msg("mail_from_label", "From"),
  to: phrase("Shown as To"),
  cc: phrase("Shown as Cc"),
  "reply-to": phrase("Reply to"),
};

function HeaderLine({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="contents">
      <dt className="text-muted">{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
