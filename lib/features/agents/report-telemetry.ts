import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import type { Person } from "@/lib/platform/kernel/actor";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { actingWithToken, loadPeople } from "@/lib/platform/kernel/people";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";

import { matchLoads, type NewLoad, recordLoads } from "./internal/loads";
import { findSkillEvents, resourceLogs, type SkillEvent } from "./internal/skill-events";

export const reportTelemetry = defineMutation({
  name: "usage.reportTelemetry",
  summary: "Take an agent's OpenTelemetry logs, count their skill events as loads, and drop the rest.",
  permission: "signedIn",
  tokenScope: "report",
  // Prompts, commands and paths must not be stored.
  dropsUnknownFields: true,
  input: z.object({ resourceLogs }),
  output: z.object({ counted: z.number() }),
  async prepare(input, { db, person }) {
    const events = findSkillEvents(input.resourceLogs);
    const users = await loadNamedUsers(db, person, events);
    const matched: { user: Person; loads: NewLoad[] }[] = [];
    for (const [user, own] of groupBy(events, ({ email }) => users.get(email) ?? person)) {
      const loads = own.map(({ load }) => load);
      matched.push({ user, loads: await matchLoads(db, user, loads) });
    }
    return matched;
  },
  async handle(_, { tx, prepared }) {
    let counted = 0;
    for (const { user, loads } of prepared) counted += await recordLoads(tx, user, loads);
    return { result: { counted }, audit: null };
  },
});

/**
 * Cursor, or a collector, sends a whole team's logs with one token. Only a token that an admin made for that purpose,
 * a service account's with the report scope, may say whose use an event was.
 */
async function loadNamedUsers(
  db: Db,
  sender: Person,
  events: SkillEvent[],
): Promise<Map<string | undefined, Person>> {
  if (!isServiceAccount(sender) || sender.token?.scope !== "report") return new Map();
  const emails = events.flatMap(({ email }) => z.email().safeParse(email).data ?? []);
  const users = await loadPeople(db, { email: { in: [...new Set(emails)] } });
  return new Map(users.map((user) => [user.email, actingWithToken(user, sender.token, sender.client)]));
}
