import { pick } from "es-toolkit";

import { useT } from "#use-t";
import { List } from "@/components/ui/layout";
import type { AuditEventView } from "@/lib/features/audit/shared/event-view";
import { groupBy } from "@/lib/platform/group-by";
import { dateFormat } from "@/lib/platform/messages/format";

import { EventRow, type Recorded } from "./event-row";
import { EventSentence } from "./event-sentence";

interface Props {
  events: AuditEventView[];
  /** The event at which the last verification failed. */
  brokenId?: string | null;
}

/** Groups events by day in the server's time zone, which the date filters also use. */
export function EventList({ events, brokenId }: Props) {
  const dayFormat = dateFormat(useT(), { dateStyle: "full" });
  const dayOf = ({ at }: AuditEventView) => dayFormat.format(at);
  return [...groupBy(events, dayOf)].map(([day, ofDay]) => (
    <section key={day} className="space-y-2">
      <h2 className="text-xs font-medium text-muted">{day}</h2>
      <List>
        {ofDay.map((event) => (
          <EventRow
            key={event.id}
            isBroken={event.id === brokenId}
            event={{
              ...pick(event, ["id", "at", "token", "action", "target", "skill", "refusal"]),
              before: asJson(event.before),
              after: asJson(event.after),
            }}
          >
            <EventSentence event={event} />
          </EventRow>
        ))}
      </List>
    </section>
  ));
}

function asJson(fields: AuditEventView["after"]): Recorded {
  return (
    fields && Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, JSON.stringify(value)]))
  );
}
