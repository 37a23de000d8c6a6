import { ChevronRight } from "lucide-react";

import { useT } from "#use-t";
import { SkillLink } from "@/components/skill/skill-link";
import { Badge } from "@/components/ui/badge";
import { CopyId } from "@/components/ui/copy";
import { revealHidden } from "@/components/ui/format";
import { DetailList, List } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { AuditEventView } from "@/lib/features/audit/shared/event-view";
import { groupBy } from "@/lib/platform/group-by";
import { dateFormat } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";
import { withQuery } from "@/lib/surfaces/web/search-params";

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
          <AuditRow key={event.id} event={event} isBroken={event.id === brokenId} />
        ))}
      </List>
    </section>
  ));
}

function AuditRow({ event, isBroken }: { event: AuditEventView; isBroken: boolean }) {
  const t = useT();
  const { id, at, token, action, target, skill, refusal, before, after } = event;
  const details = {
    [t("Time")]: <Time at={at} exact />,
    [t("Event ID")]: <CopyId id={id} />,
    [t(msg("audit_action", "Action"))]: <span className="font-mono text-xs">{action}</span>,
    [t("Token")]: token && revealHidden(token),
    [t("Target")]: target && (
      <span className="flex flex-wrap gap-x-3">
        <CopyId id={target} />
        <TextLink href={withQuery("/audit", { target })}>{t("View full history")}</TextLink>
        {/^run_\w+$/.test(target) && <TextLink href={`/runs/${target}`}>{t("View run")}</TextLink>}
      </span>
    ),
    [t("Skill")]: skill && <SkillLink id={skill} />,
  };
  return (
    <li>
      <details className="group" open={isBroken}>
        <summary className="flex list-none items-start gap-2 px-3 py-2.5 -outline-offset-2 hover:bg-panel">
          <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
          <span className="min-w-0 flex-1 wrap-anywhere">
            <EventSentence event={event} /> {token && <Badge tone="accent">{t("Token")}</Badge>}{" "}
            {refusal && <Badge tone="bad">{t(msg("audit_outcome_refused", "Refused"))}</Badge>}{" "}
            {isBroken && <Badge tone="bad">{t("Failed verification")}</Badge>}
          </span>
          <span className="pt-0.5 text-xs text-muted">
            <Time at={at} />
          </span>
        </summary>
        <div className="grid grid-cols-1 items-start gap-x-8 gap-y-3 border-t bg-panel p-3 sm:pl-9 lg:grid-cols-[2fr_3fr]">
          <DetailList details={details} />
          <Changes before={before} after={after} />
        </div>
      </details>
    </li>
  );
}

/** What an event recorded, with a field's old value beside its new one. */
function Changes({ before, after }: Pick<AuditEventView, "before" | "after">) {
  const t = useT();
  const sides = Object.entries({
    [t(msg("value_before", "Before"))]: before,
    [t(msg("value_after", "After"))]: after,
  }).filter(([, state]) => state);
  const fields = Object.keys({ ...before, ...after });
  if (fields.length === 0) return null;
  return (
    <table className="w-full text-left text-xs">
      <thead className="text-muted">
        <tr>
          {[t("Field"), ...sides.map(([side]) => side)].map((heading) => (
            <th key={heading} scope="col" className="pb-1 font-medium first:w-px">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="font-mono">
        {fields.map((field) => (
          <tr key={field} className="border-t align-baseline">
            <th scope="row" className="py-1 pr-4 font-normal text-muted">
              {field}
            </th>
            {sides.map(([side, state]) => (
              <td key={side} className="py-1 wrap-anywhere not-last:w-1/4 not-last:pr-4 sm:not-last:w-2/5">
                {revealHidden(JSON.stringify(state?.[field]) ?? "")}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
