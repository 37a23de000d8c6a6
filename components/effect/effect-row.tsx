"use client";

import { type ReactNode, useMemo } from "react";

import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import type { Effect } from "@/lib/engine/capabilities/effect";
import { UNNAMED_MODEL } from "@/lib/engine/capabilities/unnamed-model";

import { findFieldChanges, withoutEffectNumbers } from "./differences";
import { EffectChanges } from "./effect-changes";
import { ChangedFields, FieldTable, Part } from "./field-table";
import { MailContent } from "./mail-content";
import { MessageContent } from "./message-content";
import { RecipientList } from "./recipients";
import { RequestContent } from "./request-content";
import { Fold } from "./show-more";
import { StatementContent } from "./statement/statement-content";
import { LONG_TEXT, UserText } from "./value";

const MAX_NAMED_TARGETS = 3;

export interface EffectItem {
  /** A refused call has no content. */
  effect: Pick<Effect, "capability" | "targets" | "action"> & Partial<Effect>;
  /** Its place in the run, from 1. */
  number?: number;
  /** The approved effect that this one differs from. */
  was?: Effect;
  badge?: ReactNode;
  /** Shown under the content. */
  note?: ReactNode;
}

export function EffectTitle({ capability, targets }: Pick<Effect, "capability" | "targets">) {
  const t = useT();
  const target = (
    <strong className="font-semibold">
      {targets.length > MAX_NAMED_TARGETS ? (
        t("{count, plural, one {# person} other {# people}}", { count: targets.length })
      ) : (
        <UserText text={targets.join(", ")} />
      )}
    </strong>
  );
  switch (capability) {
    case "smtp.send":
      return t.rich("Email to {target}", { target });
    case "inbox.send":
      return t.rich("Notification to {target}", { target });
    case "webhook.send":
      return t.rich("Message to the webhook {target}", { target });
    case "http.send":
      return t.rich("Request to {target}", { target });
    case "http.get":
      return t.rich("Read from {target}", { target });
    case "database.read":
      return t.rich("Query on the database {target}", { target });
    case "database.write":
      return t.rich("Change in the database {target}", { target });
    case "llm.chat":
      return targets[0] === UNNAMED_MODEL
        ? t("Question to the AI model")
        : t.rich("Question to the AI model {target}", { target });
    default:
      return (
        <>
          {capability} {target}
        </>
      );
  }
}

export function EffectRow({ effect: call, number, was, badge, note }: EffectItem) {
  const t = useT();
  const effect = useMemo(() => ({ detail: null, times: 1, ...call }), [call]);
  const changes = useMemo(
    () => (was?.fields && call.fields ? findFieldChanges(was.fields, call.fields) : []),
    [was, call],
  );
  const changed = useMemo(() => new Set(changes.flatMap(({ after }) => after ?? [])), [changes]);
  const title = <EffectTitle {...effect} />;
  return (
    <li className="space-y-2.5 px-3 py-3 wrap-anywhere">
      <div className="flex items-start gap-2">
        {number && <Badge>{number}</Badge>}
        <p className="min-w-0 flex-1">
          {effect.times > 1
            ? t.rich("{effect}, {count, plural, one {# time} other {# times}}", {
                effect: title,
                count: effect.times,
              })
            : title}
        </p>
        {badge}
      </div>
      {was && <EffectChanges was={was} effect={effect} changes={changes} />}
      {was && <p className="pt-1 font-medium">{t("Full content requested now")}</p>}
      <ChangedFields value={changed}>
        <EffectContent effect={effect} />
      </ChangedFields>
      {was && (
        <Fold title={t("Full content approved before")}>
          <p>
            <EffectTitle {...was} />
          </p>
          <EffectContent effect={{ ...was, fields: was.fields?.map(withoutEffectNumbers) }} />
        </Fold>
      )}
      {note}
    </li>
  );
}

function EffectContent({
  effect: { capability, targets, action, detail, times, fields },
}: {
  effect: Effect;
}) {
  const t = useT();
  if (fields && capability === "smtp.send") return <MailContent targets={targets} fields={fields} />;
  if (fields && capability === "http.send")
    return <RequestContent origin={targets.join(", ")} fields={fields} />;
  if (fields && capability === "database.write")
    return <StatementContent action={action ?? ""} times={times} fields={fields} />;
  const isMessage = capability === "inbox.send" || capability === "webhook.send";
  return (
    <>
      {targets.length > MAX_NAMED_TARGETS && (
        <Part title={t("Recipients")}>
          <RecipientList addresses={targets} />
        </Part>
      )}
      {[action, !fields && detail].map(
        (text, index) =>
          text && (
            <div
              key={index}
              className="overflow-hidden rounded-lg border bg-panel p-3 font-mono text-xs leading-5"
            >
              <UserText text={text} limit={LONG_TEXT} />
            </div>
          ),
      )}
      {fields && (isMessage ? <MessageContent fields={fields} /> : <FieldTable fields={fields} />)}
    </>
  );
}
