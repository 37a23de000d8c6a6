import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { DraftView } from "@/lib/features/authoring/drafts/get-draft";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

const STATUSES: Record<DraftView["status"], [Message, Tone]> = {
  draft: [phrase("Draft"), "neutral"],
  proposed: [phrase("Proposed"), "accent"],
  accepted: [msg("draft_status_published", "Published"), "good"],
  closed: [msg("draft_status_closed", "Closed"), "neutral"],
};

export function DraftBadge({ status }: Pick<DraftView, "status">) {
  const t = useT();
  const [label, tone] = STATUSES[status];
  return <Badge tone={tone}>{t(label)}</Badge>;
}
