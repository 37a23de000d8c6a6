// Installs each resolution once on a machine.

import fs from "node:fs/promises";
import path from "node:path";

import { locateInterpreter } from "@/lib/engine/sandbox/interpreters";
import { digestOf } from "@/lib/platform/digest";
import { LIMITS } from "@/lib/platform/limits";
import { readSettings } from "@/lib/platform/settings/settings";

import type { PackageRequest } from "../choose-packages";
import { type Ecosystem, nameOf } from "../table";
import {
  type Installation,
  markUsed,
  moveIntoPlace,
  packagesFolder,
  type Resolution,
  withDraft,
} from "./installer";
import { npm } from "./npm";
import { pip } from "./pip";

export type Report = Installation["report"];

const INSTALLERS = { python: pip, npm };
/** After this many failures, all optional packages are left out together. */
const MAX_LEFT_OUT_SINGLY = 5;

/** What decides whether a set of versions can be installed: the interpreter, the platform and the index. */
export async function describeRuntime(ecosystem: Ecosystem): Promise<string> {
  const { version } = await locateInterpreter(ecosystem === "python" ? "python" : "javascript");
  const index = readSettings().packages.index[ecosystem];
  const source = index ? digestOf([new URL(index).host, new URL(index).pathname]).slice(-8) : "default";
  return [
    version.split(".", ecosystem === "python" ? 2 : 1).join("."),
    process.platform,
    process.arch,
    source,
  ].join(" ");
}

async function folderOf({ ecosystem, lock }: Pick<Resolution, "ecosystem" | "lock">): Promise<string> {
  return packagesFolder(`${ecosystem}-${digestOf([lock, await describeRuntime(ecosystem)]).slice(-32)}`);
}

const underway = new Map<string, { done: Promise<unknown>; reports: Set<Report> }>();

/** Runs that need the same work at once share it, and each has its progress in its log. */
function share<Result>(
  key: string,
  report: Report,
  work: (report: Report) => Promise<Result>,
): Promise<Result> {
  const reports = (underway.get(key)?.reports ?? new Set<Report>()).add(report);
  const done =
    underway.get(key)?.done ??
    work((line) => reports.forEach((each) => each(line))).finally(() => underway.delete(key));
  underway.set(key, { done, reports });
  return done as Promise<Result>;
}

function attempt<Result>(
  report: Report,
  work: (installation: Installation) => Promise<Result>,
): Promise<Result> {
  return withDraft(async (draft) => {
    const signal = AbortSignal.timeout(LIMITS.installSeconds * 1000);
    const result = await work({ draft, report, signal });
    if (signal.aborted)
      report(`The installation took longer than the limit of ${LIMITS.installSeconds} seconds`);
    return result;
  });
}

function announce(ecosystem: Ecosystem, count: number): string {
  const packages = `${ecosystem === "python" ? "Python" : "npm"} ${count === 1 ? "package" : "packages"}`;
  return `Installing ${count} ${packages}, which is done once.`;
}

/** Returns the folder that holds a resolution's packages, or null if they can't be installed. */
export async function installResolution(resolution: Resolution, report: Report): Promise<string | null> {
  const { ecosystem, versions, lock } = resolution;
  const folder = await folderOf(resolution);
  if (!(await markUsed(folder))) {
    report(announce(ecosystem, versions.length));
    const isDone = await share(folder, report, (shared) =>
      attempt(shared, async (installation) => {
        if (!(await INSTALLERS[ecosystem].install(lock, installation))) return false;
        await moveIntoPlace(installation.draft, folder);
        shared(`Installed ${versions.join(", ")}`);
        return true;
      }),
    );
    if (!isDone) return null;
  }
  return fs.realpath(path.join(folder, INSTALLERS[ecosystem].output));
}

/** Chooses versions for a request and installs them. Null if a required package can't be installed. */
export function resolveRequest(request: PackageRequest, report: Report): Promise<Resolution | null> {
  const { ecosystem, required } = request;
  report(announce(ecosystem, required.length + request.optional.length));
  return share(packagesFolder(digestOf(request)), report, async (shared) => {
    for (let [{ optional }, failures] = [request, 0]; ; failures++) {
      const leftOut = request.optional
        .filter((spec) => !optional.includes(spec))
        .map((spec) => nameOf(ecosystem, spec));
      if (required.length + optional.length === 0) return { ecosystem, versions: [], lock: "", leftOut };
      const { resolved, blamed } = await tryResolving(request, [...required, ...optional], shared);
      if (resolved) return { ecosystem, ...resolved, leftOut };
      const isBlamed = (spec: string) => nameOf(ecosystem, spec) === blamed;
      if (optional.length === 0 || required.some(isBlamed)) return null;
      optional =
        optional.some(isBlamed) && failures < MAX_LEFT_OUT_SINGLY
          ? optional.filter((spec) => !isBlamed(spec))
          : [];
    }
  });
}

async function tryResolving({ ecosystem, lock }: PackageRequest, specs: string[], report: Report) {
  const installer = INSTALLERS[ecosystem];
  let blamed: string | undefined;
  const watch = (line: string) => {
    blamed ??= installer.blames.exec(line)?.[1];
    report(line);
  };
  const resolved = await attempt(watch, async (installation) => {
    const result = await installer.resolve(specs, lock, installation);
    if (result) await moveIntoPlace(installation.draft, await folderOf({ ecosystem, ...result }));
    return result;
  });
  if (resolved?.versions.length) report(`Installed ${resolved.versions.join(", ")}`);
  return { resolved, blamed: blamed && nameOf(ecosystem, blamed) };
}
