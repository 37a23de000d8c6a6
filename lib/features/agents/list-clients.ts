import { z } from "zod";

import { groupBy } from "@/lib/platform/group-by";
import { can } from "@/lib/platform/kernel/access";
import { defineQuery } from "@/lib/platform/kernel/operation";

const clientActivity = z.object({
  client: z.string(),
  /** When you last used this client, and with which token. */
  own: z.object({ at: z.date(), token: z.string() }).nullable(),
  /** All users' activity. Null unless the caller may list users. */
  team: z.object({ at: z.date(), people: z.number() }).nullable(),
});

export type ClientActivity = z.output<typeof clientActivity>;

export const listClients = defineQuery({
  name: "clients.list",
  summary: "Get when each kind of client was last seen, to the minute.",
  route: "GET /clients",
  permission: "signedIn",
  input: z.object({}),
  output: z.object({ items: z.array(clientActivity) }),
  async handle(_, { db, person }) {
    const seesTeam = can(person, "people.read", null);
    const rows = await db.contact.findMany({
      where: { token: { userId: seesTeam ? undefined : person.id } },
      include: { token: { select: { name: true, userId: true } } },
      orderBy: { at: "desc" },
    });
    const items = Array.from(
      groupBy(rows, ({ client }) => client),
      ([client, contacts]) => {
        const own = contacts.find(({ token }) => token.userId === person.id);
        return {
          client,
          own: own ? { at: own.at, token: own.token.name } : null,
          team: seesTeam
            ? { at: contacts[0]!.at, people: new Set(contacts.map(({ token }) => token.userId)).size }
            : null,
        };
      },
    );
    return { items };
  },
});
