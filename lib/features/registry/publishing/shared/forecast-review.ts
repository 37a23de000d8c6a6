import { isSevere } from "@/lib/engine/bundle/check/finding";
import type { Db } from "@/lib/platform/database/database";
import type { Message } from "@/lib/platform/messages/message";

import { withAcceptances } from "../../internal/acceptances";
import { reviewReasons } from "../../internal/review-rule";
import { effectiveRisk, type StoredSkill } from "../../shared/versions";
import type { CheckedBundle } from "../internal/read-and-check";

/** Why a bundle would wait for review if it were published. `skill` is null for a new one. */
export async function forecastReview(
  db: Db,
  bundle: CheckedBundle,
  namespace: StoredSkill["scope"],
  skill: Pick<StoredSkill, "id" | "treatAsHighRisk"> | null,
): Promise<Message[]> {
  const id = skill?.id ?? `${namespace.name}/${bundle.slug}`;
  const findings = await withAcceptances(db, id, bundle.findings.filter(isSevere));
  return reviewReasons(effectiveRisk(bundle, skill), findings, namespace);
}
