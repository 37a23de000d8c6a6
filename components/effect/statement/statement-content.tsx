"use client";

import { clsx } from "clsx";
import { use, useMemo, useState } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { revealHidden } from "@/components/ui/format";
import type { EffectField } from "@/lib/engine/capabilities/effect";
import { formatCount } from "@/lib/platform/messages/format";
import { phrase } from "@/lib/platform/messages/message";

import { ChangedFields, createFieldPicker, FieldTable, LabeledRows, Part } from "../field-table";
import { toSegments } from "../segments";
import { useShowMore } from "../show-more";
import { FieldValue, Segments, UserText } from "../value";
import type { StatementOutline } from "./read-statement";
import { type CellContent, type StatementTable, toStatementTable } from "./statement-table";

const CLAUSE_TITLES = {
  insert: phrase("New row"),
  set: phrase("New values"),
  where: phrase("Only in rows where"),
  conflict: phrase("If the row already exists, set"),
  other: phrase("Values in the statement"),
};
const MAX_TABLE_COLUMNS = 20;

export function StatementContent({
  action,
  times,
  fields,
}: {
  action: string;
  times: number;
  fields: EffectField[];
}) {
  const t = useT();
  const { statement, table, settings, rest } = useMemo(() => {
    const pick = createFieldPicker(fields);
    const statement = pick.first("statement") ?? { value: action };
    const table = toStatementTable(t, statement, pick.all("value"));
    return { statement, table, settings: pick.all("setting"), rest: pick.rest() };
  }, [t, action, fields]);
  const { outline, columns, rows } = table;
  const sql = (
    <Part title={t("Statement (SQL)")}>
      <div
        className={clsx(
          "overflow-hidden font-mono text-xs leading-5",
          outline ? "text-muted" : "rounded-lg border bg-panel px-2.5 py-1.5",
        )}
      >
        <Segments segments={toSegments(statement)} />
      </div>
    </Part>
  );
  const isTable = rows.length > 1 && columns.length > 0 && columns.length <= MAX_TABLE_COLUMNS;
  return (
    <>
      {outline ? <Outline outline={outline} rows={outline.rows.length * times} /> : sql}
      {isTable ? <RowTable {...table} /> : <RowList {...table} />}
      <FieldTable title={t("Session settings")} fields={settings} />
      <FieldTable title={t("Other content")} fields={rest} />
      {outline && sql}
    </>
  );
}

function Outline({ outline, rows }: { outline: StatementOutline; rows: number }) {
  const t = useT();
  const { verb, onConflict } = outline;
  const table = (
    <strong className="font-semibold">
      <UserText text={outline.table} />
    </strong>
  );
  if (verb === "insert")
    return (
      <p>
        {t.rich("Adds {count, plural, one {# row} other {# rows}} to the table {table}.", {
          count: rows,
          table,
        })}{" "}
        {onConflict === "skip" && t("Existing rows are left unchanged.")}
        {onConflict === "update" && t("If a row already exists, it is updated instead.")}
      </p>
    );
  if (outline.rows[0]!.some(({ clause }) => clause === "where"))
    return verb === "update" ? (
      <p>{t.rich("Changes matching rows in the table {table}.", { table })}</p>
    ) : (
      <p>{t.rich("Deletes matching rows from the table {table}.", { table })}</p>
    );
  return (
    <p className="rounded-lg bg-warn-soft px-2.5 py-1.5 font-medium text-warn">
      {verb === "update"
        ? t.rich("Changes every row in the table {table}.", { table })
        : t.rich("Deletes every row from the table {table}.", { table })}
    </p>
  );
}

const fieldsIn = (content: CellContent) => content.filter((piece) => typeof piece !== "string");

/** Adjacent columns that belong to the same clause. */
function groupColumns(t: T, columns: StatementTable["columns"]) {
  const numbered = columns.map((column, index) => ({ ...column, index }));
  return Object.entries(CLAUSE_TITLES)
    .map(([name, title]) => ({
      title: t(title),
      members: numbered.filter(({ clause = "other" }) => clause === name),
    }))
    .filter(({ members }) => members.length > 0);
}

function RowList({ columns, rows }: StatementTable) {
  const t = useT();
  const [shown, more] = useShowMore(rows, 2);
  return (
    <>
      {shown.map((cells, row) =>
        groupColumns(t, columns).map(({ title, members }) => (
          <Part
            key={`${row} ${title}`}
            title={rows.length > 1 ? t("{title} ({row, number})", { title, row: row + 1 }) : title}
          >
            <LabeledRows
              rows={members.map(({ label, index }) => ({
                label,
                content: <Cell content={cells[index]!} />,
                fields: fieldsIn(cells[index]!),
              }))}
            />
          </Part>
        )),
      )}
      {more}
    </>
  );
}

function RowTable({ columns, rows }: StatementTable) {
  const t = useT();
  const changed = use(ChangedFields);
  const [shown, more] = useShowMore(rows, 10);
  const groups = groupColumns(t, columns);
  // A phone shows no scroll bar, and a number that is cut off reads as a smaller one.
  const [isCutOff, setCutOff] = useState(false);
  const measure = (box: HTMLElement | null) => {
    if (box) setCutOff(box.scrollWidth > box.clientWidth);
  };
  return (
    <div>
      {isCutOff && (
        <p className="pb-1 text-xs font-medium text-warn">
          {t("Scroll sideways to see all {count, plural, one {# column} other {# columns}} →", {
            count: columns.length,
          })}
        </p>
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A box that scrolls must be reachable by keyboard. */}
      <div tabIndex={0} ref={measure} className="overflow-x-auto rounded-lg border">
        <table className="w-full text-left whitespace-nowrap [&_td]:px-2.5 [&_td]:py-1.5 [&_th]:px-2.5 [&_th]:py-1">
          <thead className="text-xs text-muted">
            {(groups.length > 1 || columns[0]!.clause !== "insert") && (
              <tr>
                <td aria-hidden />
                {groups.map(({ title, members }) => (
                  <th key={title} scope="colgroup" colSpan={members.length} className="border-l font-medium">
                    {title}
                  </th>
                ))}
              </tr>
            )}
            <tr>
              <th scope="col" className="w-0 font-medium">
                {t("No.")}
              </th>
              {columns.map(({ label }, index) => (
                <th key={index} scope="col" className="border-l font-medium">
                  {revealHidden(label)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((cells, row) => (
              <tr key={row} className="border-t align-top">
                <td className="text-muted tabular-nums">{formatCount(t, row + 1)}</td>
                {cells.map((content, index) => (
                  <td
                    key={index}
                    className={clsx(
                      "border-l",
                      fieldsIn(content).some((field) => changed.has(field)) && "bg-warn-soft font-semibold",
                    )}
                  >
                    <div className="w-max max-w-56 overflow-hidden whitespace-normal">
                      <Cell content={content} />
                    </div>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </div>
  );
}

/** In a formula each value has a frame, so that a value can't pass for a part of the formula. */
function Cell({ content }: { content: CellContent }) {
  const [shown, more] = useShowMore(content, 40);
  return (
    <>
      {shown.map((piece, index) =>
        typeof piece === "string" ? (
          <code key={index} className="font-mono">
            <UserText text={piece} />
          </code>
        ) : (
          <span
            key={index}
            className={clsx(content.length > 1 && "rounded border border-edge box-decoration-clone px-1")}
          >
            <FieldValue field={piece} />
          </span>
        ),
      )}
      {more}
    </>
  );
}
