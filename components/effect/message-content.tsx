"use client";

import { useT } from "#use-t";
import type { EffectField } from "@/lib/engine/capabilities/effect";

import { FieldTable } from "./field-table";
import { FieldValue, LONG_TEXT } from "./value";

/** Where the inbox and the chat services keep a message's text. */
const TEXT_FIELD = /^(|text|content|content\.text|(text|markdown)\.content|markdown\.text)$/;

export function MessageContent({ fields }: { fields: EffectField[] }) {
  const t = useT();
  const text = fields.find(
    ({ part, name, isLiteral }) => part === "body" && !isLiteral && TEXT_FIELD.test(name),
  );
  return (
    <>
      {text && (
        <div className="w-fit max-w-full overflow-hidden rounded-2xl rounded-tl-sm border bg-panel px-3.5 py-2.5">
          <FieldValue field={text} limit={LONG_TEXT} />
        </div>
      )}
      <FieldTable title={text && t("Also sent")} fields={fields.filter((field) => field !== text)} />
    </>
  );
}
