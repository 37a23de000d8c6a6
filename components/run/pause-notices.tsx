import { useT } from "#use-t";
import { Notice } from "@/components/ui/notice";
import { isAskingAgain, mayHaveHappened } from "@/lib/features/runs/shared/paused-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";

const ROUND_THAT_NEEDS_THE_OWNER = 3;

/** Says why a run that was approved needs approval again. */
export function AskingAgainNotice({ run }: { run: RunView }) {
  const t = useT();
  if (!isAskingAgain(run)) return null;
  const { effects, round = 0 } = run.approval!.preview;
  const done = run.effects.filter(mayHaveHappened).length;
  const isChanged = effects.some(({ change }) => change === "changed");
  return (
    <Notice tone="warn" title={t("This run needs approval again.")}>
      <p>
        {isChanged
          ? t(
              "The run was about to send something different from what was approved, so it was paused. The changed effect was not sent.",
            )
          : t(
              "The run was about to do something that its approval didn't cover, so it was paused. The new effect was not sent.",
            )}
      </p>
      {done > 0 && (
        <p>
          {t(
            "{done, plural, one {# effect is already done. Approving won't repeat it, and rejecting won't undo it.} other {# effects are already done. Approving won't repeat them, and rejecting won't undo them.}}",
            { done },
          )}
        </p>
      )}
      {round >= ROUND_THAT_NEEDS_THE_OWNER && (
        <p className="font-medium">
          {isChanged
            ? t(
                "This run has asked for approval {round} times, because its content keeps changing. Ask the skill's owner to investigate.",
                { round },
              )
            : t(
                "This run has asked for approval {round} times, because its effects keep differing from the preview. Ask the skill's owner to investigate.",
                { round },
              )}
        </p>
      )}
    </Notice>
  );
}

/** For a run that ended without finishing, after some of its effects. */
export function AlreadyActed({ run }: { run: RunView }) {
  const t = useT();
  const done = run.effects.filter(mayHaveHappened).length;
  if (done === 0) return null;
  return (
    <p>
      {t(
        "{done, plural, one {The run had already performed # effect, which was not undone.} other {The run had already performed # effects, which were not undone.}}",
        { done },
      )}
    </p>
  );
}
