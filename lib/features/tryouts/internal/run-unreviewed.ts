import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { NO_GRANTS } from "@/lib/engine/bundle/manifest/risk";
import { SCRIPT_LIMITS } from "@/lib/engine/bundle/manifest/scripts";
import { NO_CREDENTIALS } from "@/lib/engine/capabilities/credentials";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import { database } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";

import type { Subject } from "../shared/subject";
import { runInWorker } from "./run-in-worker";
import type { ScriptOutcome } from "./script-outcome";

/** Runs a script of a draft, or of a version in review. */
export async function runUnreviewed(
  subject: Subject,
  packagesFrom: StoredVersion[] | null,
  person: Person,
  input: JsonObject,
  signal: AbortSignal,
): Promise<ScriptOutcome> {
  const manifest = withPackagesFrom(packagesFrom, withoutGrants(subject.manifest));
  const listedIn = packagesFrom?.[0] ? await loadVersionFiles(database(), packagesFrom[0].id) : [];
  return runInWorker(subject, person, input, {
    manifest,
    ...(packagesFrom && { listedIn }),
    risk: "low",
    mode: "withheld",
    credentials: NO_CREDENTIALS,
    inbox: noInbox,
    signal,
  });
}

/** As for a snippet, it may only start programs inside its own sandbox. */
function withoutGrants(manifest: Manifest): Manifest {
  const executor = manifest.executor!;
  return {
    ...manifest,
    grants: {
      ...NO_GRANTS,
      capabilities: manifest.grants.capabilities.filter((name) => name === "process.spawn"),
    },
    executor: { ...executor, memoryMb: Math.min(executor.memoryMb, SCRIPT_LIMITS.memoryMb) },
  };
}

function withPackagesFrom(versions: StoredVersion[] | null, manifest: Manifest): Manifest {
  if (!versions) return manifest;
  const { packages = { python: [], npm: {} }, addedPackages } = versions[0]
    ? manifestOf(versions[0]).needs
    : {};
  return { ...manifest, needs: { ...manifest.needs, packages, addedPackages } };
}

function noInbox(): never {
  throw new Error("A script with no grants reached the inbox");
}
