import { stepsByName } from "@/lib/engine/bundle/manifest/chain";
import type { StepView } from "@/lib/features/runs/chains/step-views";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { allOf, phrase } from "@/lib/platform/messages/message";

export function findStoppedStep({ steps }: RunView): StepView | undefined {
  const stopped = steps.filter(({ error, optional }) => error && !optional);
  // A cancelled step is not the cause: pending steps are cancelled when another step stops the chain.
  return stopped.find(({ status }) => status !== "cancelled") ?? stopped[0];
}

/** The step named in the URL, or else the step at which the chain stopped or is waiting. */
export function stepToShow(chain: RunView, id: string | undefined): StepView | undefined {
  return (
    chain.steps.find((step) => step.id === id) ??
    findStoppedStep(chain) ??
    chain.steps.find(({ status }) => status === "waiting_approval")
  );
}

/** Why a step was skipped, in a short and a long form. Null if it was not skipped. */
export function describeSkip({ status, needs, when }: StepView, steps: StepView[]) {
  if (status !== "skipped") return null;
  const named = stepsByName(steps);
  const skipped = needs.filter((name) => named.get(name)!.every((step) => step.status === "skipped"));
  if (skipped.length > 0) {
    return {
      brief: phrase("needs {step}", { step: skipped[0]! }),
      sentence: phrase(
        "{count, plural, one {This step needs {steps}, which was skipped.} other {This step needs {steps}, which were skipped.}}",
        { count: skipped.length, steps: allOf(skipped) },
      ),
      conditions: [],
    };
  }
  return {
    brief: phrase("condition not met"),
    sentence:
      when.length > 1
        ? phrase("At least one of this step's conditions was not met:")
        : phrase("This step's condition was not met:"),
    conditions: when,
  };
}
