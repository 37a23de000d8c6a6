import type { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import {
  type Export,
  type exportFormat,
  exportTable,
  type ExportTable,
} from "@/lib/platform/kernel/table-export";
import { phrase } from "@/lib/platform/messages/message";
import { withoutWording } from "@/lib/platform/messages/stored";

import { readVerificationWarning } from "../shared/verification";

/**
 * Audits an export and starts it. After a failed verification the warning is in every row, because rows get copied
 * elsewhere, and in the file name, because tampering can leave no rows.
 */
export async function exportFromLog<Row extends object>(
  { db, person }: { db: Db; person: Person },
  action: string,
  input: { format: z.output<typeof exportFormat> },
  { name, columns, labels, pages }: ExportTable<Row>,
): Promise<Export> {
  const failure = await readVerificationWarning(db);
  const after = { ...input, warning: failure && withoutWording(failure) };
  await recordAudit(db, person, action, { target: name, after });
  const warning = failure && translatorOf(person)(failure);
  return exportTable<Row & { warning: string | null }>(person, input.format, {
    name: warning ? `${name}-FAILED-VERIFICATION` : name,
    columns: { ...columns, warning: phrase("Warning") },
    labels,
    pages: mapPages(pages, (rows) => rows.map((row) => ({ ...row, warning }))),
  });
}

export async function* mapPages<From, To>(
  pages: ExportTable<From>["pages"],
  map: (page: From[]) => To[] | Promise<To[]>,
) {
  for await (const page of pages) yield map(page);
}
