import { NO_CREDENTIALS } from "@/lib/engine/capabilities/credentials";
import { loadCredentials } from "@/lib/features/connections/shared/load-credentials";
import { effectiveRisk, manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { msg } from "@/lib/platform/messages/message";

import type { DryRunSetup } from "../execution/dry-run";
import { createInbox } from "../execution/inbox";
import { resolutionsOf } from "../packages/shared/recorded-resolutions";
import { dryRunModeOf } from "./start-rule";

/** For a version's dry runs that are not stored: those of its test cases and of its evaluations. */
export async function loadDryRunSetup(
  db: Db,
  version: StoredVersion,
): Promise<Omit<DryRunSetup, "files" | "signal">> {
  const manifest = manifestOf(version);
  const mode = dryRunModeOf(version);
  return {
    manifest,
    mode,
    risk: effectiveRisk(version, version.skill),
    credentials:
      mode === "withheld"
        ? NO_CREDENTIALS
        : await loadCredentials(db, version.skill.namespace, manifest.grants),
    inbox: createInbox(version, msg("inbox_test_sender", "A test")),
    resolutions: resolutionsOf(version.id),
  };
}
