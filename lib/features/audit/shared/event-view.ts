import { z } from "zod";

import type { AuditEvent } from "@/lib/platform/database/database";
import { anyJsonObject } from "@/lib/platform/json/stored-json";
import { jsonObjectView } from "@/lib/platform/kernel/inputs";
import { messageView } from "@/lib/platform/messages/message-view";

import { toSentence } from "./sentences/to-sentence";

export const auditEventView = z.object({
  id: z.string(),
  at: z.date(),
  actor: z.string(),
  token: z.string().nullable(),
  action: z.string(),
  target: z.string(),
  namespace: z.string().nullable(),
  skill: z.string().nullable(),
  refusal: z.string().nullable(),
  before: jsonObjectView.nullable(),
  after: jsonObjectView.nullable(),
  sentence: messageView,
});

export type AuditEventView = z.output<typeof auditEventView>;

/** A tampered event may hold any JSON, and must not stop the log from being read. */
export const eventDetails = anyJsonObject.nullable().catch(null);

export function toEventView(event: AuditEvent) {
  const facts = {
    ...event,
    before: eventDetails.parse(event.before),
    after: eventDetails.parse(event.after),
  };
  return { ...facts, id: String(event.id), sentence: toSentence(facts) };
}
