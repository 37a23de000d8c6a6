import { EffectList } from "@/components/effect/effect-list";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { plural } from "@/lib/platform/text/wording";

type Approval = NonNullable<RunView["approval"]>;

const CHANGE_LABELS = { changed: "Changed", new: "New" };

/** The effects that an approval allows. When a run asks again, those that need a new look come first. */
export function RunPreview({ run, approval }: { run: RunView; approval: Approval }) {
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
    badge: change ? <Badge tone="warn">{CHANGE_LABELS[change]}</Badge> : round && <Badge>Unchanged</Badge>,
  }));
  const scope = describeScope(approval, isOpen);
  return (
    <Section
      title={isOpen ? "What this run will do" : "Preview"}
      aside={effects.length > 0 && `${plural(effects.length, "effect")}, from a dry run`}
    >
      {!complete && (
        <Notice tone={isOpen ? "warn" : "neutral"} title="This preview is incomplete.">
          {isOpen && (
            <p>
              {effects.length > 0
                ? "Approving covers only the effects listed here. The run will pause and ask again before it does anything else."
                : "Approving lets the run start. The run will pause and ask again before it sends or changes anything."}
            </p>
          )}
          {reason && (
            <details className="text-xs text-muted">
              <summary className="w-fit py-1">Technical details</summary>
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
  return (
    <Notice title="This is a chain, which runs other skills as its steps.">
      <p>
        Approving lets the chain start. Each high-risk step is decided separately, with its own preview,
        before it sends or changes anything.
      </p>
    </Notice>
  );
}

function HeldByRuleNotice() {
  return (
    <Notice title="This skill only reads.">
      <p>
        It can't send messages or change other systems, so it has no preview. It waits because a rule of the
        approval policy holds it.
      </p>
    </Notice>
  );
}

function describeScope(
  { preview: { complete, effects }, decision, beyondPreview }: Approval,
  isOpen: boolean,
) {
  if (beyondPreview)
    return "The approver allowed everything that the skill has permission to do, not only this preview.";
  if (!isOpen && decision !== "approve") return "This request was not approved.";
  if (effects.length === 0)
    return (
      complete &&
      (isOpen
        ? "The dry run sent and changed nothing. If the real run tries to, it will pause and ask again."
        : "The dry run sent and changed nothing.")
    );
  // Approvals from 0.1.0 didn't bind the content.
  if (!isOpen)
    return effects.every(({ fields }) => fields) && "The approval covered these effects, with this content.";
  return effects.some(({ fields }) => fields?.some(({ variables }) => variables?.length))
    ? "Approving allows exactly this content. Only the parts labelled as a time, an id or a signature are filled in when the run sends it. If anything else differs, the run pauses and asks again."
    : "Approving allows exactly this content. If anything differs, the run pauses and asks again.";
}
