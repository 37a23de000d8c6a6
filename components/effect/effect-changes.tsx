"use client";

import { difference } from "es-toolkit";
import { type ReactNode, useMemo } from "react";

import { Notice } from "@/components/ui/notice";
import type { Effect, EffectField } from "@/lib/engine/capabilities/effect";
import { plural } from "@/lib/platform/text/wording";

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
  const [shown, more] = useShowMore(changes, 10);
  const places = useMemo(() => new Map([...placesIn(was), ...placesIn(effect)]), [was, effect]);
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
          ? "No value looks different. The order of the fields changed, or a time, id or signature was not one that the approval allowed."
          : "The earlier request didn't show everything that this effect carries. Check the whole content below."}
      </Notice>
    );
  return (
    <div>
      <table
        aria-label="What changed"
        className="w-full table-fixed border-separate border-spacing-0 overflow-hidden rounded-lg border border-warn text-left"
      >
        <thead className="bg-warn-soft text-xs text-warn">
          <tr className="*:px-2.5 *:py-1.5 *:font-medium">
            <th scope="col">Approved before</th>
            <th scope="col">Requested now</th>
          </tr>
        </thead>
        {hasOtherTargets && (
          <ChangeRow label={hasRecipients ? "Recipients" : "Destination"}>
            <Targets changed={removed} all={was.targets} mark="removed" />
            <Targets changed={added} all={effect.targets} mark="added" />
          </ChangeRow>
        )}
        {was.times !== effect.times && (
          <ChangedValue
            label="Number of times"
            before={text(String(was.times))}
            after={text(String(effect.times))}
          />
        )}
        {summaries.map((name) => (
          <ChangedValue
            key={name}
            label={name === "action" ? "Action" : "Content"}
            before={text(was[name])}
            after={text(effect[name])}
          />
        ))}
        {shown.map((change, index) => {
          const field = (change.after ?? change.before)!;
          return (
            <ChangedValue key={index} label={describeField(field, places.get(field), effect)} {...change} />
          );
        })}
      </table>
      {more}
    </div>
  );
}

function placesIn({ action, fields = [] }: Effect) {
  const values = fields.filter(({ part }) => part === "value");
  const statement = fields.find(({ part }) => part === "statement") ?? { value: action ?? "" };
  return values.length > 0 ? placesOf(toStatementTable(statement, values)) : [];
}

const MAIL_LABELS = new Map([
  ["header subject", "Subject"],
  ["body text", "Text"],
  ["body html", "HTML version"],
]);

function describeField(
  field: EffectField,
  place: { label?: string; row?: number } | undefined,
  { capability }: Effect,
): string {
  const name = place?.label ?? labelOf(field);
  const mailLabel = capability === "smtp.send" && MAIL_LABELS.get(`${field.part} ${field.name}`);
  if (mailLabel) return mailLabel;
  if (field.part === "attachment") return "Attachment";
  if (place?.row) return `Row ${place.row}: ${name}`;
  if (field.part === "header") return `Header: ${name}`;
  return field.part === "query" || field.part === "request" ? `Address: ${name}` : name;
}

interface ChangeRowProps {
  label: string;
  /** On a phone, puts the values one above the other. */
  isWide?: boolean;
  children: [ReactNode, ReactNode];
}

function ChangeRow({ label, isWide, children }: ChangeRowProps) {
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
              {["Approved before", "Requested now"].map((heading, index) => (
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
  const compared = useMemo(
    () => before?.value && after?.value && !before.file && !after.file && compareValues(before, after),
    [before, after],
  );
  const side = (field: EffectField | undefined, other: EffectField | undefined, index: 0 | 1) => {
    if (!field) return <Remark>Not included</Remark>;
    const remark =
      other &&
      ((field.file &&
        field.file.digest !== other.file?.digest &&
        (index ? "Different contents" : "Approved contents")) ||
        (field.isLiteral !== other.isLiteral && (field.isLiteral ? "Not as text" : "As text")));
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
  const same = difference(all, changed);
  return (
    <>
      <div>
        <Segments segments={changed.length > 0 ? [{ text: changed.join("\n"), mark }] : []} />
      </div>
      {same.length > 3 ? (
        <Remark>{plural(same.length, "unchanged recipient")}</Remark>
      ) : (
        <UserText text={same.join("\n")} />
      )}
    </>
  );
}
