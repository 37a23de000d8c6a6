import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import { List, Section } from "@/components/ui/layout";
import { Time } from "@/components/ui/time";
import type { ProposalView } from "@/lib/features/authoring/proposals/get-proposal";
import type { EventKind } from "@/lib/features/authoring/proposals/shared/proposal-view";
import { type Message, phrase } from "@/lib/platform/messages/message";

import { CommentForm } from "./comment-form";

const SENTENCES: Record<EventKind, Message> = {
  proposed: phrase("{actor} opened the proposal"),
  commented: phrase("{actor} commented"),
  edited: phrase("{actor} edited the files"),
  described: phrase("{actor} updated the summary"),
  accepted: phrase("{actor} accepted the proposal"),
  declined: phrase("{actor} declined the proposal"),
  withdrawn: phrase("{actor} withdrew the proposal"),
  reopened: phrase("{actor} reopened the proposal"),
};

export function Discussion({ proposal: { id, description, events } }: { proposal: ProposalView }) {
  const t = useT();
  return (
    <Section title={t("Discussion")}>
      <List>
        {events.map((event, at) => {
          const text = event.kind === "proposed" ? description : event.text;
          return (
            <li key={at} className="space-y-1 px-3 py-2 wrap-anywhere">
              <p className="text-xs text-muted">
                {t({ ...SENTENCES[event.kind], params: { actor: event.actor.name } })} ·{" "}
                <Time at={event.at} />
              </p>
              {text && <p className="whitespace-pre-wrap">{revealHidden(text)}</p>}
            </li>
          );
        })}
      </List>
      <CommentForm id={id} />
    </Section>
  );
}
