import { riskOf } from "@/lib/engine/bundle/manifest/risk";
import { findMissingRequirements } from "@/lib/features/registry/shared/requirements";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { snippetObstacle } from "../snippets/shared/snippet-rule";
import { loadRequester } from "./requester";
import { cannotRunHere, runnerObstacle, versionObstacle } from "./start-rule";
import type { StoredRun } from "./stored-run";

/**
 * Why a run that was accepted may no longer be approved or started. Since its request, the version may have been
 * yanked, a connection removed, its token revoked or its requester demoted.
 */
export async function proceedObstacle(db: Db, run: StoredRun): Promise<Refusal | null> {
  const checked = await checkMayProceed(db, run);
  return checked instanceof Refusal ? checked : null;
}

/** As `proceedObstacle`, but returns the requester if the run may proceed. */
export async function checkMayProceed(db: Db, run: StoredRun): Promise<Refusal | Person> {
  const withdrawn = versionObstacle(run.version);
  if (withdrawn) return withdrawn;
  const manifest = manifestOf(run.version);
  const [missing] =
    riskOf(manifest.grants) === "low" ? [] : await findMissingRequirements(db, [{ ...run, manifest }]);
  if (missing) return cannotRunHere(run.skillId, missing);
  const requester = await loadRequester(db, run).catch(asRefusal);
  if (requester instanceof Refusal) return requester;
  if (runnerObstacle(requester, run.version))
    return new Refusal(
      "forbidden",
      msg("requester_lost_permission", "{name} no longer has permission to run this skill.", {
        name: run.requester.name,
      }),
    );
  return run.isSnippet && (await snippetObstacle(db, requester, run.version))
    ? new Refusal(
        "forbidden",
        msg(
          "requester_lost_snippet_permission",
          "{name} no longer has permission to run snippets with this skill.",
          { name: run.requester.name },
        ),
      )
    : requester;
}
