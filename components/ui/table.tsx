import { clsx } from "clsx";
import type { ReactNode } from "react";

export interface Column<Row> {
  heading: string;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
  /** Left out on a phone. */
  secondary?: boolean;
  /** Takes the width that the others leave. */
  grows?: boolean;
  hideHeading?: boolean;
}

export function Table<Row>({
  columns,
  rows,
  rowKey,
}: {
  columns: Column<Row>[];
  rows: Row[];
  rowKey: (row: Row) => string;
}) {
  const cellClass = ({ numeric, secondary, grows }: Column<Row>) =>
    clsx(
      "px-3",
      numeric && "text-right tabular-nums",
      secondary && "max-lg:hidden",
      grows ? "w-full min-w-32 wrap-anywhere" : "whitespace-nowrap",
    );
  return (
    <div className="relative overflow-x-auto rounded-lg border">
      <table className="w-full text-left">
        <thead className="bg-panel text-xs text-muted">
          <tr>
            {columns.map((column) => (
              <th key={column.heading} scope="col" className={clsx("py-2 font-medium", cellClass(column))}>
                <span className={clsx(column.hideHeading && "sr-only")}>{column.heading}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="border-t hover:bg-panel">
              {columns.map((column) => (
                <td key={column.heading} className={clsx("py-2.5", cellClass(column))}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
