import { sumBy } from "es-toolkit";

import type { RunView } from "@/lib/features/runs/shared/run-view";

const CHARACTERS_PER_SECOND = 30_000;
const FIELD_OVERHEAD = 50;

/** The least time between two updates of a run's page. A refresh sends every effect again, so a large run waits longer. */
export function refreshSecondsOf({ status, effects, approval }: RunView): number {
  const fields = [...effects, ...(approval?.preview.effects ?? [])].flatMap((effect) => effect.fields ?? []);
  const seconds = Math.floor(
    sumBy(fields, ({ value }) => value.length + FIELD_OVERHEAD) / CHARACTERS_PER_SECOND,
  );
  return status === "waiting_approval" ? Math.min(2 + seconds, 60) : Math.min(0.5 + seconds, 10);
}
