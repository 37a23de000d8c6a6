// Everything that happens to a proposal is added to its discussion, and told to the others who take part.

import type { NotificationKind } from "@/lib/features/notifications/shared/kinds";
import { notify, type Recipient } from "@/lib/features/notifications/shared/notify";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import type { Db } from "@/lib/platform/database/database";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { loadPeople, peopleWithPermission } from "@/lib/platform/kernel/people";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";

import type { StoredDraft } from "../../drafts/shared/draft-access";
import { proposalLink } from "../shared/proposal-link";
import type { EventKind } from "../shared/proposal-view";
import { decidersAmong } from "./deciders";

type Names = { actor: string; subject: Message };

// A title also goes to email and webhooks, so it holds nothing that the proposer typed.
const NOTICES: Record<EventKind, [NotificationKind, (names: Names) => Message]> = {
  proposed: ["proposal_opened", (names) => msg("proposal_opened", "{actor} proposed {subject}", names)],
  reopened: [
    "proposal_opened",
    (names) => msg("proposal_reopened", "{actor} reopened the proposal for {subject}", names),
  ],
  commented: [
    "proposal_updated",
    (names) => msg("proposal_commented", "{actor} commented on the proposal for {subject}", names),
  ],
  edited: [
    "proposal_updated",
    (names) => msg("proposal_edited", "{actor} edited the files of the proposal for {subject}", names),
  ],
  described: [
    "proposal_updated",
    (names) => msg("proposal_described", "{actor} updated the summary of the proposal for {subject}", names),
  ],
  accepted: [
    "proposal_decided",
    (names) => msg("proposal_accepted", "{actor} accepted the proposal for {subject}", names),
  ],
  declined: [
    "proposal_decided",
    (names) => msg("proposal_declined", "{actor} declined the proposal for {subject}", names),
  ],
  withdrawn: [
    "proposal_decided",
    (names) => msg("proposal_withdrawn", "{actor} withdrew the proposal for {subject}", names),
  ],
};

/** The draft is locked. `text` is a comment or a reason. `body` is what the notification says, if not that. */
export async function recordEvent(
  tx: Db,
  draft: StoredDraft,
  actor: Person,
  event: EventKind,
  { text, body = text }: { text?: string; body?: string } = {},
): Promise<void> {
  const { id: draftId, namespace, skillId: skill } = draft;
  await tx.proposalEvent.create({ data: { draftId, actorId: actor.id, kind: event, text: text || null } });
  await tx.proposal.update({ where: { draftId }, data: { activeAt: new Date() } });

  const [kind, titleOf] = NOTICES[event];
  const link = proposalLink(draftId);
  if (kind === "proposal_decided") await resolveNotifications(tx, link);
  const subject = skill
    ? msg("proposal_subject_change", "a change to {skill}", { skill })
    : msg("proposal_subject_new", "a new skill in {namespace}", { namespace });
  const recipients = await findRecipients(tx, draft, kind === "proposal_opened");
  await notify(
    tx,
    recipients.filter(({ id }) => id !== actor.id),
    {
      kind,
      namespace,
      link,
      title: titleOf({ actor: actor.name, subject }),
      body: body ? verbatim(body) : null,
    },
  );
}

/** The proposer, and whoever has taken part. Until a publisher has, also everyone who is asked to decide. */
async function findRecipients(tx: Db, draft: StoredDraft, isOpening: boolean): Promise<Recipient[]> {
  const { id: draftId, namespace, authorId } = draft;
  const mayPublish = (person: Person) => can(person, "skills.publish", namespace);
  const participants = await loadPeople(tx, { id: { not: authorId }, proposalEvents: { some: { draftId } } });
  const deciders =
    isOpening || !participants.some(mayPublish)
      ? decidersAmong(await peopleWithPermission(tx, "skills.publish", namespace), {
          ...draft,
          skill: draft.baseVersion?.skill ?? null,
        })
      : [];
  const others = [...participants, ...deciders].map((person): Recipient => ({
    id: person.id,
    permission: mayPublish(person) ? "skills.publish" : "versions.review",
  }));
  return [{ id: authorId }, ...others];
}
