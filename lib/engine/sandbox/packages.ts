// Gets a script's packages ready for the sandbox.

import { once } from "node:events";

import {
  choosePackages,
  type PackageRequest,
  type PackageSource,
} from "@/lib/engine/packages/choose-packages";
import type { CodeFile } from "@/lib/engine/packages/follow-imports";
import type { Resolution } from "@/lib/engine/packages/install/installer";
import {
  describeRuntime,
  installResolution,
  type Report,
  resolveRequest,
} from "@/lib/engine/packages/install/package-sets";
import {
  isRetryDue,
  localResolutions,
  type ResolutionStore,
} from "@/lib/engine/packages/install/resolution-store";
import type { PackageFolders } from "@/lib/engine/packages/link-packages";
import { digestOf } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

import { type Failure, failure } from "./failure";
import { checkRequiredPython } from "./required-python";
import type { RunLog } from "./run-log";

export interface PackageSetup extends PackageSource {
  log: Pick<RunLog, "append">;
  signal: AbortSignal;
  /** By default, resolutions are recorded on this machine. */
  resolutions?: ResolutionStore;
  /** For an approved run: exactly these are installed. */
  approvedPackages?: () => Promise<Resolution[]>;
  /** For a chain's step: what the chain's approval has for these requests. Null if no approval binds them. */
  approvedByChain?: (requests: PackageRequest[]) => Promise<Resolution[] | null>;
  onPackages?: (installed: Resolution[]) => void;
}

type Installed = { resolution: Resolution; folder?: string };

/**
 * Installs the packages for a piece of code, which is one of a version's files or new code beside them. Returns their
 * folders, or a failure. A cancelled run stops waiting, but the installation continues.
 */
export async function installPackages(
  setup: PackageSetup,
  script: CodeFile,
): Promise<PackageFolders | Failure> {
  const { log, signal, resolutions = localResolutions } = setup;
  const report = (line: string) => log.append(`[${line}]\n`);
  const unmet = await checkRequiredPython(script);
  if (unmet) return unmet;
  let wanted: (PackageRequest | Resolution)[];
  try {
    wanted = (await setup.approvedPackages?.()) ?? (await chooseUnlessApproved(setup, script));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    report(error.message);
    return failure("dependency_error", error.reason);
  }
  const all: Installed[] = [];
  for (const each of wanted) {
    signal.throwIfAborted();
    const installed = await untilAborted(
      "versions" in each ? install(each, report) : installRequest(each, resolutions, report),
      signal,
    );
    if (!installed)
      return failure(
        "dependency_error",
        msg("packages_not_installed", "The skill's packages could not be installed."),
      );
    const { leftOut } = installed.resolution;
    if (leftOut.length > 0)
      report(`Running without packages that could not be installed: ${leftOut.join(", ")}`);
    all.push(installed);
  }
  setup.onPackages?.(all.map(({ resolution }) => resolution));
  return Object.fromEntries(
    all.flatMap(({ resolution, folder }) => (folder ? [[resolution.ecosystem, folder]] : [])),
  );
}

async function chooseUnlessApproved(setup: PackageSetup, script: CodeFile) {
  const requests = choosePackages(setup, script);
  return (requests.length > 0 && (await setup.approvedByChain?.(requests))) || requests;
}

async function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const waiting = new AbortController();
  await Promise.race([work, once(signal, "abort", waiting)]).finally(() => waiting.abort());
  signal.throwIfAborted();
  return work;
}

async function install(resolution: Resolution, report: Report): Promise<Installed | null> {
  if (resolution.versions.length === 0) return { resolution };
  const folder = await installResolution(resolution, report);
  return folder ? { resolution, folder } : null;
}

/** Installs what was recorded for a request. The first worker to need it chooses the versions, and records them. */
async function installRequest(
  request: PackageRequest,
  store: ResolutionStore,
  report: Report,
): Promise<Installed | null> {
  // A shell script may name Python packages on a machine with no Python.
  const runtime = await describeRuntime(request.ecosystem).catch(() => null);
  if (!runtime)
    return request.required.length > 0
      ? null
      : { resolution: { ecosystem: request.ecosystem, versions: [], lock: "", leftOut: [] } };
  const key = digestOf(request);
  for (;;) {
    const entries = await store.list(key);
    const own = entries.filter((entry) => entry.runtime === runtime);
    const last = own.at(-1);
    if (last && !isRetryDue(own)) return install(last.resolution, report);

    // Another Python or platform gets other versions only if it can't install the recorded ones.
    const other = !last && entries.at(-1);
    const resolution =
      (other && (await install(other.resolution, report))?.resolution) ||
      (await resolveAfter(last?.resolution, request, report));
    if (!resolution) return null;
    if (await store.add(key, entries.length, { runtime, resolution, resolvedAt: new Date() }))
      return install(resolution, report);
  }
}

/** Another try may add packages that were left out. Those that were installed stay, in the same versions. */
async function resolveAfter(
  earlier: Resolution | undefined,
  request: PackageRequest,
  report: Report,
): Promise<Resolution | null> {
  if (!earlier?.lock) return (await resolveRequest(request, report)) ?? earlier ?? null;
  const lock =
    request.ecosystem === "python" ? `${request.lock}\n${earlier.lock}` : request.lock || earlier.lock;
  const next = await resolveRequest({ ...request, lock }, report);
  return next && earlier.versions.every((version) => next.versions.includes(version)) ? next : earlier;
}
