import type { Resolution } from "@/lib/engine/packages/install/installer";
import type { Failure } from "@/lib/engine/sandbox/failure";
import { installPackages, type PackageSetup } from "@/lib/engine/sandbox/packages";

import { findScript } from "../../packages/shared/bind-recorded-packages";
import { bindPackages, resolutionsOf } from "../../packages/shared/recorded-resolutions";
import type { Preview } from "../../shared/stored-fields";
import type { Claim } from "./claim-run";

/** For a request that has no dry run: installs and records its script's packages, and runs none of its code. */
export async function resolveForApproval(
  { run, files }: Claim,
  means: Pick<PackageSetup, "log" | "signal">,
): Promise<Pick<Preview, "packages"> | Failure> {
  const { script, ...source } = findScript(run, files);
  let installed: Resolution[] = [];
  const outcome = await installPackages(
    {
      ...source,
      ...means,
      resolutions: resolutionsOf(run.versionId),
      onPackages: (all) => (installed = all),
    },
    script,
  );
  return "code" in outcome ? outcome : bindPackages(installed);
}
