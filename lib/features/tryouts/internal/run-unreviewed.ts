import pLimit from "p-limit";

import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { NO_GRANTS } from "@/lib/engine/bundle/manifest/risk";
import { executorFor, SCRIPT_LIMITS } from "@/lib/engine/bundle/manifest/scripts";
import { NO_CREDENTIALS } from "@/lib/engine/capabilities/credentials";
import { findMissingRequirements } from "@/lib/features/registry/shared/requirements";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import { dryRun } from "@/lib/features/runs/execution/dry-run";
import { database } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import type { Message } from "@/lib/platform/messages/message";

import type { Subject } from "../shared/subject";
import type { ScriptOutcome } from "./script-outcome";

/** These run beside the worker's queue, so they have a limit of their own. */
const sandboxes = pLimit(2);

/** Runs a draft's script in this worker's sandbox. There is no version to store a run for, so the audit log is its record. */
export async function runUnreviewed(
  subject: Subject,
  packagesFrom: StoredVersion[] | null,
  person: Person,
  input: JsonObject,
  signal: AbortSignal,
): Promise<ScriptOutcome> {
  const db = database();
  const { namespace, skillId, draftId, number, digest } = subject;
  const manifest = withPackagesFrom(packagesFrom, withoutGrants(subject.manifest));
  const checked = prepareInput(manifest.inputSchema, input).input;
  const [missing] = await findMissingRequirements(db, [{ namespace, manifest, input: checked }]);
  if (missing) throw new Refusal("unavailable", missing);

  return sandboxes(async () => {
    signal.throwIfAborted();
    await recordAudit(db, person, "tryouts.runScript", {
      target: draftId ?? `${skillId}@${number}`,
      namespace,
      skill: skillId,
      after: { script: executorFor(manifest, checked)!.file, digest, inputDigest: digestOf(checked) },
    });
    const files = [];
    for (const { path, executable, read } of subject.files)
      files.push({ path, executable, bytes: await read() });
    const listedIn = packagesFrom?.[0]
      ? await loadVersionFiles(db, packagesFrom[0].id)
      : packagesFrom
        ? []
        : files;
    const artifacts: ScriptOutcome["artifacts"] = [];
    let error: Message | null = null;
    const run = await dryRun(
      {
        manifest,
        files,
        listedIn,
        risk: "low",
        mode: "withheld",
        credentials: NO_CREDENTIALS,
        inbox: noInbox,
        signal,
      },
      input,
      {
        onArtifact: ({ path, bytes }) =>
          artifacts.push({ name: path, size: bytes.length, read: async () => bytes }),
        onError: ({ message }) => (error = message),
      },
    );
    signal.throwIfAborted();
    return { ...run, error, artifacts };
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
