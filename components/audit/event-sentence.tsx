import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import type { AuditEventView } from "@/lib/features/audit/shared/event-view";
import { labelIn, SYSTEM_ACTORS } from "@/lib/features/audit/shared/labels";
import { toSentence } from "@/lib/features/audit/shared/sentences/to-sentence";
import { mapValues } from "@/lib/platform/messages/message";

/** The event's sentence with its actor in bold, wherever the language puts it. */
export function EventSentence({ event }: { event: AuditEventView }) {
  const t = useT();
  const { english, params } = mapValues(toSentence(event), revealHidden);
  const actor = labelIn(SYSTEM_ACTORS, event.actor);
  return t.rich(english, {
    ...params,
    actor: <span className="font-medium">{typeof actor === "string" ? revealHidden(actor) : t(actor)}</span>,
  });
}
