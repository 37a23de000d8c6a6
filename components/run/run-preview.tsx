import { useT } from "#use-t";
import { EffectList } from "@/components/effect/effect-list";
import type { T } from "@/components/language/console-translator";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { msg, phrase } from "@/lib/platform/messages/message";

type Approval = NonNullable<RunView["approval"]>;

const CHANGE_LABELS = { changed: phrase("Changed"), new: msg("effect_new_label", "New") };

/** The effects that an approval allows. When a run asks again, those that need a new look come first. */
export function RunPreview({ run, approval }: { run: RunView; approval: Approval }) {
  const t = useT();
  const { complete, reason, effects, round } = approval.preview;
  const isOpen = run.status === "waiting_approval";
  if (run.steps.length > 0) return isOpen && <ChainNotice />;
  // Only a policy's rule holds a run that is not high-risk, and such a run gets no dry run.
  if (run.risk !== "high" && effects.length === 0) return isOpen && <HeldByRuleNotice />;
  const items = effects.map(({ change, was, ...effect }, index) => ({
    effect,
    was,
    number: effects.length > 1 ? index + 1 : undefined,
    isChanged: change !== undefined,
    badge: change ? (
      <Badge tone="warn">{t(CHANGE_LABELS[change])}</Badge>
    ) : (
      round && <Badge>{t("Unchanged")}</Badge>
    ),
  }));
  const scope = describeScope(t, approval, isOpen);
  return (
    <Section
      title={isOpen ? t("What this run will do") : t("Preview")}
      aside={
        effects.length > 0 &&
        t("{count, plural, one {# effect} other {# effects}}, from a dry run", { count: effects.length })
      }
    >
      {!complete && (
        <Notice tone={isOpen ? "warn" : "neutral"} title={t("This preview is incomplete.")}>
          {isOpen && (
            <p>
              {effects.length > 0
                ? t(
                    "Approving allows only the effects listed here. Before it sends or changes anything else, the run will pause and ask for approval again.",
                  )
                : t(
                    "Approving only lets the run start. Before it sends or changes anything, the run will pause and ask for approval again.",
                  )}
            </p>
          )}
          {reason && (
            <details className="text-xs text-muted">
              <summary className="w-fit py-1">{t("Technical details")}</summary>
              <p>{revealHidden(reason)}</p>
            </details>
          )}
        </Notice>
      )}
      <EffectList
        key={approval.digest}
        attachments={run.attachments}
        items={items.toSorted((a, b) => Number(b.isChanged) - Number(a.isChanged))}
      />
      {scope && <p className="text-xs text-muted">{scope}</p>}
    </Section>
  );
}

function ChainNotice() {
  const t = useT();
  return (
    <Notice title={t("This is a chain, which runs other skills as its steps.")}>
      <p>
        {t(
          "Approving only lets the chain start. Each high-risk step is decided separately, with its own preview, before it sends or changes anything.",
        )}
      </p>
    </Notice>
  );
}

function HeldByRuleNotice() {
  const t = useT();
  return (
    <Notice title={t("This skill is read-only.")}>
      <p>
        {t(
          "The skill can't send messages or change other systems, so there is no preview. This run needs approval because a rule in the approval policy requires it.",
        )}
      </p>
    </Notice>
  );
}

function describeScope(
  t: T,
  { preview: { complete, effects }, decision, beyondPreview }: Approval,
  isOpen: boolean,
) {
  if (beyondPreview)
    return t("The approver allowed everything that the skill has permission to do, not only this preview.");
  if (!isOpen && decision !== "approve") return t("This request was not approved.");
  if (effects.length === 0)
    return (
      complete &&
      (isOpen
        ? t(
            "The dry run found nothing to send or change. If the real run tries to send or change anything, it will pause and ask for approval again.",
          )
        : t("The dry run found nothing to send or change."))
    );
  // Approvals from 0.1.0 didn't bind the content.
  if (!isOpen)
    return (
      effects.every(({ fields }) => fields) && t("The approval covered these effects, with this content.")
    );
  return effects.some(({ fields }) => fields?.some(({ variables }) => variables?.length))
    ? t(
        "Approving allows exactly this content. Only the parts labelled as a time, an ID or a signature are filled in at the time of sending. If anything else differs, the run pauses and asks for approval again.",
      )
    : t(
        "Approving allows exactly this content. If anything differs, the run pauses and asks for approval again.",
      );
}
