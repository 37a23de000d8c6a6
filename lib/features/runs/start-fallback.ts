import { z } from "zod";

import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { childRunFields, requestRun } from "./lifecycle/create-run";
import { isFinal } from "./lifecycle/status";
import { resolveRunRequest } from "./shared/resolve-run";
import { lockAndFindRun } from "./shared/run-access";
import { runView, toRunView } from "./shared/run-view";
import { unsafeGetDetailedRun } from "./shared/stored-run";

export const startFallback = defineMutation({
  name: "runs.startFallback",
  summary: "Start the skill that a failed run falls back on, as its requester. Workers call this.",
  permission: "runs.start",
  input: z.object({ id, skill: skillReference }),
  output: runView,
  target: (input) => input.id,
  async handle({ id: parentId, skill }, context) {
    const { tx, authorize, person } = context;
    // With the parent locked, a concurrent cancel either comes first, or finds the fallback and cancels it too.
    const parent = await authorize(lockAndFindRun(tx, parentId, person));
    const { input, taskId, dryRun, depth, status } = parent;
    if (isFinal(status))
      throw new Refusal("conflict", msg("run_already_finished", "This run has already finished."));
    // If a worker died, the parent is run again, and must not start a second fallback.
    const started = await tx.run.findFirst({ where: { parentId }, select: { id: true } });
    if (started) return { result: toRunView(await unsafeGetDetailedRun(tx, started.id)), audit: null };
    if (depth >= LIMITS.redirects)
      throw new Refusal(
        "unavailable",
        msg("fallback_too_deep", "Fallbacks can be nested at most {limit} levels deep.", {
          limit: LIMITS.redirects,
        }),
      );
    const resolved = await resolveRunRequest({ skill, input, dryRun, taskId }, context);
    return requestRun(tx, person, { ...resolved, ...childRunFields(parent), trigger: "fallback" });
  },
});
