import { defineQuery } from "@/lib/kernel/operation";
import { exported, exportFormat, exportTable } from "@/lib/kernel/table-export";

import { eventFilters, eventPages, eventsMatching } from "./event-filters";
import { auditEventView, toEventView } from "./event-view";

export const exportEvents = defineQuery({
  name: "audit.export",
  summary: "Download the events that match, oldest first, as CSV or JSON Lines.",
  route: "GET /audit/export",
  permission: "audit.read",
  input: eventFilters.extend({ format: exportFormat }),
  output: exported,
  async handle({ format, ...filters }, { db, person }) {
    const where = await eventsMatching(db, person, filters);
    async function* pages() {
      for await (const events of eventPages(db, where)) yield events.map(toEventView);
    }
    return exportTable(format, {
      name: "audit-log",
      columns: auditEventView.keyof().options,
      pages: pages(),
    });
  },
});
