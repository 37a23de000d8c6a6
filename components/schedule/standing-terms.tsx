import { clsx } from "clsx";

import { useT } from "#use-t";
import type { ScheduleDetail } from "@/lib/features/schedules/get-schedule";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

/** By capability. An `Allowance` compares an effect's targets, action and count, and nothing else. */
const TERMS: Record<string, { fixed: Message; free: Message }> = {
  "smtp.send": {
    fixed: phrase("Email recipients, and the maximum number of emails each one gets per run."),
    free: phrase("Each email's subject, body, attachments and headers, including the displayed sender."),
  },
  "inbox.send": {
    fixed: phrase("Notification recipients, and the maximum number of notifications each one gets per run."),
    free: phrase("Each notification's text."),
  },
  "webhook.send": {
    fixed: phrase("The webhooks, and the maximum number of messages each one gets per run."),
    free: phrase("The full content of each webhook message."),
  },
  "http.send": {
    fixed: phrase("Each request's method and full URL, and the maximum number of times it is sent per run."),
    free: phrase("Each request's body and headers, including any amounts and accounts in them."),
  },
  "database.write": {
    fixed: phrase(
      "The database, each SQL statement, and the maximum number of times it is executed per run.",
    ),
    free: phrase(
      "The session settings and the values passed to each statement, including amounts, accounts and the values that select rows.",
    ),
  },
};

/** What a standing approval fixes, and what it leaves free to change from run to run. */
export function StandingTerms({ covered }: { covered: ScheduleDetail["covered"] }) {
  const t = useT();
  if (covered.length === 0) return null;
  const used = new Set(covered.flatMap(({ effects }) => effects.map(({ capability }) => capability)));
  const terms = Object.entries(TERMS).flatMap(([capability, each]) => (used.has(capability) ? [each] : []));
  return (
    <div className="grid grid-cols-1 gap-2 sm:grid-cols-2">
      <TermList
        title={t(msg("standing_terms_fixed", "Fixed"))}
        items={[
          t("The schedule's input."),
          t("The versions of the skill and all of its steps."),
          ...terms.map(({ fixed }) => t(fixed)),
        ]}
        note={t(
          "A run that differs in any of these needs approval. A run may perform fewer effects than are listed.",
        )}
      />
      {terms.length > 0 && (
        <TermList
          isWarning
          title={t("Can change")}
          items={terms.map(({ free }) => t(free))}
          note={t(
            "No one reviews these before they are sent. The content below is only an example from one dry run.",
          )}
        />
      )}
    </div>
  );
}

function TermList({
  title,
  items,
  note,
  isWarning,
}: {
  title: string;
  items: string[];
  note: string;
  isWarning?: boolean;
}) {
  return (
    <div className={clsx("space-y-1.5 rounded-lg px-3.5 py-2.5", isWarning ? "bg-warn-soft" : "border")}>
      <h3 className={clsx("font-medium", isWarning && "text-warn")}>{title}</h3>
      <ul className="list-disc space-y-0.5 pl-4">
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
      <p className="text-xs text-muted">{note}</p>
    </div>
  );
}
