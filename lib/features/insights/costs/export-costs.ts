import { defineQuery } from "@/lib/platform/kernel/operation";
import { exportFormat, exportTable, exportView } from "@/lib/platform/kernel/table-export";
import { phrase } from "@/lib/platform/messages/message";

import { costSelection, readBreakdown } from "./internal/breakdown";
import { COST_COLUMNS } from "./shared/cost";
import { GROUPING_LABELS } from "./shared/groupings";

export const exportCosts = defineQuery({
  name: "stats.exportCosts",
  summary: "Download a whole breakdown of tokens and cost, as CSV or JSON Lines.",
  route: "GET /stats/costs/export",
  permission: "skills.read",
  input: costSelection.extend({ format: exportFormat }),
  output: exportView,
  async handle({ format, ...asked }, { db, person }) {
    const { period, items } = await readBreakdown(db, person, asked);
    return exportTable(person, format, {
      name: `costs-by-${asked.by}-${period.from}-to-${period.to}`,
      columns: { key: GROUPING_LABELS[asked.by].column, label: phrase("Name"), ...COST_COLUMNS },
      pages: [items],
    });
  },
});
