"use client";

import type { ReactNode } from "react";

import { useT } from "#use-t";
import { SkillLink } from "@/components/skill/skill-link";
import { Badge } from "@/components/ui/badge";
import { CopyId } from "@/components/ui/copy";
import { FoldedRow } from "@/components/ui/folded-row";
import { revealHidden } from "@/components/ui/format";
import { DetailList } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { AuditEventView } from "@/lib/features/audit/shared/event-view";
import { msg } from "@/lib/platform/messages/message";
import { withQuery } from "@/lib/surfaces/web/search-params";

/** Each field's value, as JSON. */
export type Recorded = Record<string, string> | null;

type Event = Pick<AuditEventView, "id" | "at" | "token" | "action" | "target" | "skill" | "refusal"> & {
  before: Recorded;
  after: Recorded;
};

/** `children` is the event's sentence. */
export function EventRow({
  event,
  isBroken,
  children,
}: {
  event: Event;
  isBroken: boolean;
  children: ReactNode;
}) {
  const t = useT();
  const { at, token, refusal } = event;
  const summary = (
    <>
      <span className="min-w-0 flex-1 wrap-anywhere">
        {children} {token && <Badge tone="accent">{t("Token")}</Badge>}{" "}
        {refusal && <Badge tone="bad">{t(msg("audit_outcome_refused", "Refused"))}</Badge>}{" "}
        {isBroken && <Badge tone="bad">{t("Failed verification")}</Badge>}
      </span>
      <span className="pt-0.5 text-xs text-muted">
        <Time at={at} />
      </span>
    </>
  );
  return (
    <FoldedRow summary={summary} startsOpen={isBroken}>
      <EventDetails {...event} />
    </FoldedRow>
  );
}

function EventDetails({ id, at, token, action, target, skill, before, after }: Event) {
  const t = useT();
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
    <div className="grid grid-cols-1 items-start gap-x-8 gap-y-3 border-t bg-panel p-3 sm:pl-9 lg:grid-cols-[2fr_3fr]">
      <DetailList details={details} />
      <Changes before={before} after={after} />
    </div>
  );
}

/** What an event recorded, with a field's old value beside its new one. */
function Changes({ before, after }: Pick<Event, "before" | "after">) {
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
                {revealHidden(state && Object.hasOwn(state, field) ? state[field]! : "")}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
