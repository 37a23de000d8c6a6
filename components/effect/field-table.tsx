"use client";

import { clsx } from "clsx";
import { createContext, type ReactNode, use } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { Badge } from "@/components/ui/badge";
import type { EffectField } from "@/lib/engine/capabilities/effect";
import { type Message, phrase } from "@/lib/platform/messages/message";

import { useShowMore } from "./show-more";
import { FieldValue, needsFullWidth, UserText } from "./value";

/** The fields that differ from the approved effect. */
export const ChangedFields = createContext<ReadonlySet<EffectField>>(new Set());

const FIRST_ROWS = 15;
const MAX_LABEL_LENGTH = 120;

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="space-y-1">
      <p className="text-xs font-medium text-muted">{title}</p>
      {children}
    </div>
  );
}

export interface LabeledRow {
  label: string;
  content: ReactNode;
  /** The fields that the content shows. */
  fields?: EffectField[];
}

export function LabeledRows({ rows }: { rows: LabeledRow[] }) {
  const t = useT();
  const changed = use(ChangedFields);
  const [shown, more] = useShowMore(rows, FIRST_ROWS);
  return (
    <div>
      <dl className="divide-y overflow-hidden rounded-lg border">
        {shown.map(({ label, content, fields }, index) => {
          const isChanged = fields?.some((field) => changed.has(field));
          return (
            <div
              key={index}
              className={clsx(
                "grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] gap-x-3 overflow-hidden px-2.5 py-1.5 sm:grid-cols-[11rem_minmax(0,1fr)]",
                fields?.some(needsFullWidth) && "max-sm:grid-cols-1",
                isChanged && "bg-warn-soft",
              )}
            >
              <dt className="text-muted">
                <UserText text={label} limit={MAX_LABEL_LENGTH} />
              </dt>
              <dd>
                {content} {isChanged && <Badge tone="warn">{t("Changed")}</Badge>}
              </dd>
            </div>
          );
        })}
      </dl>
      {more}
    </div>
  );
}

function toLabeledRow(t: T, field: EffectField): LabeledRow {
  return { label: labelOf(t, field), content: <FieldValue field={field} />, fields: [field] };
}

const PART_LABELS: Partial<Record<EffectField["part"], Message>> = {
  attachment: phrase("File"),
  statement: phrase("Statement"),
  setting: phrase("Setting"),
  value: phrase("All values"),
};

export function labelOf(t: T, { part, name }: EffectField): string {
  return name || t(PART_LABELS[part] ?? phrase("Content"));
}

export function FieldTable({ title, fields }: { title?: string; fields: EffectField[] }) {
  const t = useT();
  if (fields.length === 0) return null;
  const table = <LabeledRows rows={fields.map((field) => toLabeledRow(t, field))} />;
  return title ? <Part title={title}>{table}</Part> : table;
}

/** Hands out each field once, so that whatever no drawing asked for can be listed at the end. */
export function createFieldPicker(fields: EffectField[]) {
  const left = new Set(fields);
  const find = (part: EffectField["part"], name?: RegExp) =>
    [...left].filter((field) => field.part === part && (!name || name.test(field.name)));
  return {
    all: (part: EffectField["part"], name?: RegExp) => find(part, name).filter((field) => left.delete(field)),
    first: (part: EffectField["part"], name?: RegExp) => find(part, name).find((field) => left.delete(field)),
    rest: () => [...left],
  };
}
