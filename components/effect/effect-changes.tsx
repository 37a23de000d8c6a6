"use client";

import { difference } from "es-toolkit";
import { type ReactNode, useMemo } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { Notice } from "@/components/ui/notice";
import type { Effect, EffectField } from "@/lib/engine/capabilities/effect";
import { msg, phrase } from "@/lib/platform/messages/message";

import { compareValues, type FieldChange, withoutEffectNumbers } from "./differences";
import { labelOf } from "./field-table";
import { useShowMore } from "./show-more";
import { placesOf, toStatementTable } from "./statement/statement-table";
import { AmountReading, FieldValue, needsFullWidth, Remark, Segments, UserText } from "./value";

interface Props {
  was: Effect;
  effect: Effect;
  changes: FieldChange[];
}

/** The approved values beside the new ones. */
export function EffectChanges({ was, effect, changes }: Props) {
  const t = useT();
  const [shown, more] = useShowMore(changes, 10);
  const places = useMemo(() => new Map([...placesIn(t, was), ...placesIn(t, effect)]), [t, was, effect]);
  const [removed, added] = [difference(was.targets, effect.targets), difference(effect.targets, was.targets)];
  const hasRecipients = ["smtp.send", "inbox.send"].includes(effect.capability);
  const text = (value: string | null): EffectField => ({ part: "body", name: "", value: value ?? "" });
  const hasOtherTargets = removed.length + added.length > 0;
  // An effect that 0.1.0 stored has no fields to compare.
  const summaries = was.fields
    ? []
    : (["action", "detail"] as const).filter((name) => was[name] !== effect[name]);
  if (!hasOtherTargets && was.times === effect.times && summaries.length + changes.length === 0)
    return (
      <Notice tone="warn">
        {was.fields
          ? t(
              "The values look the same. Either the order of the fields changed, or a time, ID or signature is not one that the approval allowed.",
            )
          : t(
              "The earlier request didn't show everything that this effect sends. Check the full content below.",
            )}
      </Notice>
    );
  return (
    <div>
      <table
        aria-label={t("What changed")}
        className="w-full table-fixed border-separate border-spacing-0 overflow-hidden rounded-lg border border-warn text-left"
      >
        <thead className="bg-warn-soft text-xs text-warn">
          <tr className="*:px-2.5 *:py-1.5 *:font-medium">
            <th scope="col">{t("Approved before")}</th>
            <th scope="col">{t("Requested now")}</th>
          </tr>
        </thead>
        {hasOtherTargets && (
          <ChangeRow
            label={hasRecipients ? t("Recipients") : t(msg("effect_destination_label", "Destination"))}
          >
            <Targets changed={removed} all={was.targets} mark="removed" />
            <Targets changed={added} all={effect.targets} mark="added" />
          </ChangeRow>
        )}
        {was.times !== effect.times && (
          <ChangedValue
            label={t("Number of times")}
            before={text(String(was.times))}
            after={text(String(effect.times))}
          />
        )}
        {summaries.map((name) => (
          <ChangedValue
            key={name}
            label={name === "action" ? t("Action") : t("Content")}
            before={text(was[name])}
            after={text(effect[name])}
          />
        ))}
        {shown.map((change, index) => {
          const field = (change.after ?? change.before)!;
          return (
            <ChangedValue
              key={index}
              label={describeField(t, field, places.get(field), effect)}
              {...change}
            />
          );
        })}
      </table>
      {more}
    </div>
  );
}

function placesIn(t: T, { action, fields = [] }: Effect) {
  const values = fields.filter(({ part }) => part === "value");
  const statement = fields.find(({ part }) => part === "statement") ?? { value: action ?? "" };
  return values.length > 0 ? placesOf(toStatementTable(t, statement, values)) : [];
}

const MAIL_LABELS = new Map([
  ["header:subject", msg("mail_subject_label", "Subject")],
  ["body:text", msg("mail_text_label", "Text")],
  ["body:html", phrase("HTML version")],
]);

function describeField(
  t: T,
  field: EffectField,
  place: { label?: string; row?: number } | undefined,
  { capability }: Effect,
): string {
  const name = place?.label ?? labelOf(t, field);
  const mailLabel = capability === "smtp.send" && MAIL_LABELS.get(`${field.part}:${field.name}`);
  if (mailLabel) return t(mailLabel);
  if (field.part === "attachment") return t("Attachment");
  if (place?.row) return t("Row {row, number}: {name}", { row: place.row, name });
  if (field.part === "header") return t("Header: {name}", { name });
  return field.part === "query" || field.part === "request" ? t("URL: {name}", { name }) : name;
}

interface ChangeRowProps {
  label: string;
  /** On a phone, puts the values one above the other. */
  isWide?: boolean;
  children: [ReactNode, ReactNode];
}

function ChangeRow({ label, isWide, children }: ChangeRowProps) {
  const t = useT();
  return (
    <tbody>
      <tr>
        <th
          scope="rowgroup"
          colSpan={2}
          className="overflow-hidden border-t px-2.5 pt-1.5 text-xs font-medium text-muted"
        >
          <UserText text={label} />
        </th>
      </tr>
      <tr className="align-top *:overflow-hidden *:px-2.5 *:pb-2">
        {isWide ? (
          <td colSpan={2}>
            <div className="grid grid-cols-1 gap-x-5 gap-y-1 sm:grid-cols-2">
              {[t("Approved before"), t("Requested now")].map((heading, index) => (
                <div key={heading}>
                  <p className="text-xs text-warn sm:sr-only">{heading}</p>
                  {children[index]}
                </div>
              ))}
            </div>
          </td>
        ) : (
          <>
            <td>{children[0]}</td>
            <td>{children[1]}</td>
          </>
        )}
      </tr>
    </tbody>
  );
}

function ChangedValue({ label, before, after }: FieldChange & { label: string }) {
  const t = useT();
  const compared = useMemo(
    () => before?.value && after?.value && !before.file && !after.file && compareValues(t, before, after),
    [t, before, after],
  );
  const side = (field: EffectField | undefined, other: EffectField | undefined, index: 0 | 1) => {
    if (!field) return <Remark>{t("Not included")}</Remark>;
    const remark =
      other &&
      ((field.file &&
        field.file.digest !== other.file?.digest &&
        (index ? t("Different contents") : t("Approved contents"))) ||
        (field.isLiteral !== other.isLiteral &&
          (field.isLiteral ? t("Sent as a non-text value") : t("Sent as text"))));
    return (
      <>
        {compared ? (
          <>
            <Segments segments={compared[index]} limit={1000} />
            <AmountReading name={field.name} value={field.value} />
          </>
        ) : (
          <FieldValue field={index ? field : withoutEffectNumbers(field)} />
        )}{" "}
        {remark && <Remark>{remark}</Remark>}
      </>
    );
  };
  return (
    <ChangeRow label={label} isWide={[before, after].some((field) => field && needsFullWidth(field))}>
      {side(before, after, 0)}
      {side(after, before, 1)}
    </ChangeRow>
  );
}

function Targets({ changed, all, mark }: { changed: string[]; all: string[]; mark: "added" | "removed" }) {
  const t = useT();
  const same = difference(all, changed);
  return (
    <>
      <div>
        <Segments segments={changed.length > 0 ? [{ text: changed.join("\n"), mark }] : []} />
      </div>
      {same.length > 3 ? (
        <Remark>
          {t("{count, plural, one {# unchanged recipient} other {# unchanged recipients}}", {
            count: same.length,
          })}
        </Remark>
      ) : (
        <UserText text={same.join("\n")} />
      )}
    </>
  );
}
