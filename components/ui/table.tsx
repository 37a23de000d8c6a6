import { clsx } from "clsx";
import type { ReactNode } from "react";

import { useT } from "#use-t";

import { Link } from "./link";
import { LinkedRow } from "./linked-row";

export interface Column<Row> {
  heading: string;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
  /** Left out on a phone. */
  secondary?: boolean;
  /** Takes the width that the other columns leave. */
  grows?: boolean;
  hideHeading?: boolean;
  /** The heading's link, and the current order if the rows are sorted by this column. */
  sort?: { href: string; order?: "ascending" | "descending" };
}

export function Table<Row>({
  columns: dataColumns,
  actions,
  rows,
  rowKey,
  rowHref,
  alignTop,
  empty,
}: {
  columns: Column<Row>[];
  /** The buttons in a row's last column. */
  actions?: (row: Row) => ReactNode;
  rows: Row[];
  rowKey: (row: Row) => string;
  /** Where a click on the row leads. One of its cells must link there too. */
  rowHref?: (row: Row) => string;
  alignTop?: boolean;
  /** Shown in place of the table if there are no rows. */
  empty?: ReactNode;
}) {
  const t = useT();
  if (rows.length === 0 && empty) return empty;
  const columns: Column<Row>[] = actions
    ? [...dataColumns, { heading: t("Actions"), hideHeading: true, cell: actions }]
    : dataColumns;
  const cellClass = ({ numeric, secondary, grows }: Column<Row>) =>
    clsx({ numeric, secondary, grows }) || undefined;
  const rowClass = alignTop ? "align-baseline" : undefined;
  return (
    <div className="relative overflow-x-auto rounded-lg border print:overflow-visible">
      <table className="data-table w-full text-left">
        <thead className="bg-panel text-xs text-muted">
          <tr>
            {columns.map((column) => (
              <th
                key={column.heading}
                scope="col"
                aria-sort={column.sort?.order}
                className={clsx("py-2 font-medium", cellClass(column))}
              >
                <Heading {...column} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => {
            const cells = columns.map((column) => (
              <td key={column.heading} className={cellClass(column)}>
                {column.cell(row)}
              </td>
            ));
            return rowHref ? (
              <LinkedRow key={rowKey(row)} href={rowHref(row)} className={rowClass}>
                {cells}
              </LinkedRow>
            ) : (
              <tr key={rowKey(row)} className={rowClass}>
                {cells}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

const ARROWS = { ascending: " ↑", descending: " ↓" };

function Heading({ heading, hideHeading, sort }: Pick<Column<unknown>, "heading" | "hideHeading" | "sort">) {
  if (!sort) return <span className={clsx(hideHeading && "sr-only")}>{heading}</span>;
  return (
    <Link href={sort.href} scroll={false} className={clsx("hover:text-ink", sort.order && "text-ink")}>
      {heading}
      <span aria-hidden>{sort.order && ARROWS[sort.order]}</span>
    </Link>
  );
}
