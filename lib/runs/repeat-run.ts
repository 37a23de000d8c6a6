import { z } from "zod";

import { id } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";

import { requestRun } from "./request-run";
import { resolveRun } from "./resolve-run";
import { runView } from "./run-view";
import { findRun, type StoredRun } from "./stored-run";

/** The skill as the run asked for it: the same version if it named one, else whichever is live now. */
export function referenceOf(run: StoredRun): string {
  return run.pinned ? `${run.skillId}@${run.version.number}` : run.skillId;
}

export const repeatRun = defineMutation({
  name: "runs.repeat",
  summary: "Ask for a new run with an earlier one's input. It needs its own approval.",
  route: "POST /runs/{id}/repeat",
  permission: "runs.start",
  input: z.object({ id }),
  output: runView,
  target: (input) => input.id,
  async handle({ id }, context) {
    const { tx, authorize, person } = context;
    const earlier = await authorize(findRun(tx, id, person));
    const { input, taskId, dryRun } = earlier;
    const resolved = await resolveRun({ skill: referenceOf(earlier), input, dryRun, taskId }, context);
    const { result, audit } = await requestRun(tx, person, resolved);
    return { result, audit: { ...audit, after: { ...audit.after, repeats: id } } };
  },
});
