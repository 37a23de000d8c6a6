import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { bindRecordedPackages } from "@/lib/features/runs/packages/shared/bind-recorded-packages";
import type { Pins, Preview } from "@/lib/features/runs/shared/stored-fields";
import type { Db } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { limitKeysOf } from "../policies/shared/daily-limits";
import {
  evaluateRuleSets,
  factsBeforePreview,
  forecastVerdict,
  loadRuleSets,
  type PolicySubject,
} from "../policies/shared/forecast";
import { runsUnasked } from "../policies/shared/judge-run";
import { incompletePreview } from "./approval-rule";

export const GATED_PREVIEW = incompletePreview(
  msg(
    "preview_withheld_by_policy",
    "An approval policy applies to this skill, so there is no dry run before approval.",
  ),
);
const WITHHELD_PREVIEW = incompletePreview(
  msg(
    "preview_withheld_marked_high_risk",
    "This skill was manually marked as high risk, so there is no dry run before approval.",
  ),
);
/** A snippet can have no effects, so no dry run is needed to find them. */
const SNIPPET_PREVIEW: Preview = { complete: true, reason: null, effects: [] };
const DENIED_PREVIEW = incompletePreview(
  msg("preview_skipped_run_denied", "The run was denied before any dry run."),
);

/**
 * What a new, real run does first: it runs, it is queued for its preview, or it goes to `openApproval` at once with
 * the preview that is returned. Daily limits are left to `openApproval`, which holds their lock.
 */
export async function chooseFirstStep(
  db: Db,
  requester: Person,
  { input, pins, ...subject }: PolicySubject & { input: JsonObject; pins: Pins | null },
): Promise<"run" | "preview" | Preview> {
  const facts = factsBeforePreview(subject.version);
  const verdict = evaluateRuleSets(await loadRuleSets(db, subject), { ...facts, requester, input });
  if (verdict.outcome === "deny") return DENIED_PREVIEW;
  const preview = previewWithoutDryRun(subject.version);
  if (!preview) return "preview";
  if (runsUnasked(subject.version, verdict) && limitKeysOf(verdict).length === 0) return "run";
  const { bound, needsWorker } = await bindRecordedPackages(db, { version: subject.version, input, pins });
  // An approval binds package versions, so they are chosen first, unless nobody is going to be asked.
  if (
    needsWorker &&
    !runsUnasked(subject.version, await forecastVerdict(db, requester, { ...subject, input }))
  )
    return "preview";
  return { ...preview, ...bound };
}

/** The preview of a run whose code is not tried before approval. Null if its preview comes from a dry run. */
export function previewWithoutDryRun(version: StoredVersion): Preview | null {
  const { isHighRisk, isSnippet, effects } = factsBeforePreview(version);
  if (!isHighRisk) return GATED_PREVIEW;
  if (isSnippet) return SNIPPET_PREVIEW;
  return effects ? WITHHELD_PREVIEW : null;
}
