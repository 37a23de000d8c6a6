import { omit } from "es-toolkit";

import { useT } from "#use-t";
import { EffectList } from "@/components/effect/effect-list";
import type { T } from "@/components/language/console-translator";
import { Badge, type Tone } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { ScrollBox } from "@/components/ui/scroll-box";
import type { EffectOutcome } from "@/lib/engine/capabilities/receipt";
import { isInProgress } from "@/lib/features/runs/lifecycle/status";
import { isAskingAgain, mayHaveHappened } from "@/lib/features/runs/shared/paused-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { EFFECT_OUTCOME_LABELS } from "@/lib/features/runs/shared/status-labels";
import { type Message, phrase } from "@/lib/platform/messages/message";

type RecordedEffect = RunView["effects"][number];

/** The effects that a run performed, or that a dry run recorded. */
export function RunEffects({ run }: { run: RunView }) {
  const t = useT();
  const list = (effects: RecordedEffect[], isNumbered: boolean) => (
    <EffectList
      attachments={run.attachments}
      items={effects.map((effect, index) => ({
        effect: withSentValues(effect),
        number: isNumbered && effects.length > 1 ? index + 1 : undefined,
        ...describeOutcome(t, effect, isInProgress(run.status)),
      }))}
    />
  );
  if (!isAskingAgain(run))
    return run.effects.length > 0 && <Section title={t("Effects")}>{list(run.effects, true)}</Section>;
  const [done, failed] = [
    run.effects.filter(mayHaveHappened),
    run.effects.filter((each) => !mayHaveHappened(each)),
  ];
  return (
    <>
      {done.length > 0 && (
        <Section title={t("Already done")}>
          <p className="text-muted">
            {t("Approving won't repeat these effects, and rejecting won't undo them.")}
          </p>
          {list(done, false)}
        </Section>
      )}
      {failed.length > 0 && (
        <Section title={t("Failed or rolled back")}>
          {failed.some(({ capability }) => capability === "database.write") && (
            <p className="text-muted">
              {t(
                "When a run pauses, any database change that is not yet committed is undone (rolled back). If the run will make that change again, the change is also listed under “What this run will do”.",
              )}
            </p>
          )}
          {list(failed, false)}
        </Section>
      )}
    </>
  );
}

/** Once an effect is sent, no part of it is variable any more. */
function withSentValues({ capability, targets, action, detail, times, fields, performed }: RecordedEffect) {
  const sent = performed ? fields?.map((field) => omit(field, ["variables"])) : fields;
  return { capability, targets, action, detail, times, fields: sent };
}

const TONES: Record<EffectOutcome, Tone> = {
  delivered: "good",
  partial: "warn",
  failed: "bad",
  unknown: "warn",
};
const STATEMENT_LABELS: Partial<Record<EffectOutcome, Message>> = {
  delivered: phrase("Committed"),
  partial: phrase("Partly committed"),
  failed: phrase("Not committed"),
};

/** An effect's badge and note. The note lists each recipient if any of them failed. */
function describeOutcome(
  t: T,
  { capability, outcome, error, recipients }: RecordedEffect,
  isRunning: boolean,
) {
  if (!outcome) return { badge: <Badge>{t("Recorded only")}</Badge> };
  if (outcome === "unknown" && !error && isRunning)
    return { badge: <Badge tone="accent">{t("In progress")}</Badge> };

  const label =
    (capability === "database.write" && STATEMENT_LABELS[outcome]) || EFFECT_OUTCOME_LABELS[outcome];
  return {
    badge: <Badge tone={TONES[outcome]}>{t(label)}</Badge>,
    note: (
      <>
        {error && <p className="text-muted">{revealHidden(error)}</p>}
        {outcome === "unknown" && (
          <p className="text-muted">
            {t("This effect may have gone through. Check before you run the skill again.")}
          </p>
        )}
        {recipients.length > 1 && recipients.some((each) => each.error) && (
          <Recipients recipients={recipients} />
        )}
      </>
    ),
  };
}

function Recipients({ recipients }: Pick<RecordedEffect, "recipients">) {
  const t = useT();
  return (
    <ScrollBox className="max-h-48 scroll-hint font-sans">
      {recipients
        .toSorted((a, b) => Number(!a.error) - Number(!b.error))
        .map(({ address, outcome, error }) => (
          <span key={address} className="flex flex-wrap items-baseline gap-x-2 py-0.5">
            <Badge tone={TONES[outcome]}>{t(EFFECT_OUTCOME_LABELS[outcome])}</Badge>
            <span>{address}</span>
            {error && <span className="text-muted">{revealHidden(error)}</span>}
          </span>
        ))}
    </ScrollBox>
  );
}
