import { type AuditEvent } from "@/lib/platform/database/database";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { exportFormat, exportView } from "@/lib/platform/kernel/table-export";
import { phrase } from "@/lib/platform/messages/message";

import { buildEventFilter, eventFilters, readEventPages } from "./internal/event-filters";
import { exportFromLog, mapPages } from "./internal/export-from-log";
import { toEventView } from "./shared/event-view";
import { REFUSAL_LABELS, SYSTEM_ACTORS } from "./shared/labels";

const COLUMNS = {
  id: phrase("Event ID"),
  at: phrase("Time"),
  actor: phrase("Actor"),
  token: phrase("Token"),
  action: phrase("Action"),
  target: phrase("Target"),
  namespace: phrase("Namespace"),
  skill: phrase("Skill"),
  refusal: phrase("Reason for refusal"),
  before: phrase("Before"),
  after: phrase("After"),
  sentence: phrase("Description"),
};

export const exportEvents = defineQuery({
  name: "audit.export",
  summary: "Download the events that match, oldest first, as CSV or JSON Lines.",
  route: "GET /audit/export",
  permission: "audit.read",
  input: eventFilters.extend({ format: exportFormat }),
  output: exportView,
  async handle(input, { db, person }) {
    const where = await buildEventFilter(db, person, input);
    const t = translatorOf(person);
    const toRow = (event: AuditEvent) => {
      const view = toEventView(event);
      return { ...view, sentence: t(view.sentence) };
    };
    return exportFromLog({ db, person }, "audit.export", input, {
      name: "audit-log",
      columns: COLUMNS,
      labels: { actor: SYSTEM_ACTORS, refusal: REFUSAL_LABELS },
      pages: mapPages(readEventPages(db, where), (events) => events.map(toRow)),
    });
  },
});
