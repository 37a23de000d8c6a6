import type { Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { loadRequester } from "../../shared/requester";

/** The same for every cause, since whoever holds a link has not signed in. */
export function linkEnded(): Refusal {
  return new Refusal(
    "not_found",
    msg("file_link_invalid", "This link has expired or is not valid. Request a new link."),
  );
}

/** A link acts as the token that asked for it, with the rights that its owner holds now. */
export async function loadLinkHolder(db: Db, tokenId: string): Promise<Person> {
  const found = await db.apiToken.findUnique({ where: { id: tokenId }, include: { user: true } });
  if (!found) throw linkEnded();
  const { user, ...token } = found;
  const work = { requesterId: user.id, requester: user, token, client: "api" };
  const holder = await loadRequester(db, work).catch(asRefusal);
  if (holder instanceof Refusal) throw linkEnded();
  return holder;
}
