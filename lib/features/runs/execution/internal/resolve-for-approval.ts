import type { Failure } from "@/lib/engine/sandbox/failure";
import { installPackages, type PackageSetup } from "@/lib/engine/sandbox/packages";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import { database } from "@/lib/platform/database/database";

import {
  findScript,
  findScriptsWithPackages,
  mergeBound,
} from "../../packages/shared/bind-recorded-packages";
import { loadChainPackages } from "../../packages/shared/chain-packages";
import { bindPackages, resolutionsOf } from "../../packages/shared/recorded-resolutions";
import type { Preview } from "../../shared/stored-fields";
import type { Claim } from "./claim-run";

/** For a request that has no dry run: installs and records the packages of its script or its steps, and runs no code. */
export async function resolveForApproval(
  { run }: Claim,
  means: Pick<PackageSetup, "log" | "signal">,
): Promise<Pick<Preview, "packages"> | Failure> {
  const bound: Pick<Preview, "packages">[] = [];
  for (const { version, inputs } of await findScriptsWithPackages(database(), run)) {
    const files = await loadVersionFiles(database(), version.id);
    for (const input of inputs) {
      const { script, ...source } = findScript({ version, input }, files);
      const outcome = await installPackages(
        {
          ...source,
          ...means,
          resolutions: resolutionsOf(version.id),
          approvedByChain: (requests) => loadChainPackages({ ...run, versionId: version.id }, requests),
          onPackages: (installed) => bound.push(bindPackages(installed)),
        },
        script,
      );
      if (!("code" in outcome)) continue;
      if (!run.pins) return outcome;
      // The chain may never come to this script. If it does, that step fails, because none of its packages are approved.
      bound.push(bindPackages([]));
    }
  }
  return mergeBound(bound);
}
