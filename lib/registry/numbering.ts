import semver from "semver";

import { Refusal } from "@/lib/base/errors";
import type { Bundle } from "@/lib/bundle/read-bundle";
import { revisionOf, withoutRevision } from "@/lib/bundle/version-number";

import { newestFirst } from "./versions";

/**
 * The number for a bundle, or the earlier version that it repeats. `earlier` has the last published first.
 * `mayRevise` lets other content under a used number be that number's next revision.
 */
export function chooseNumber<Earlier extends { number: string; digest: string }>(
  skillId: string,
  { version, digest }: Bundle,
  earlier: Earlier[],
  mayRevise: boolean,
): string | Earlier {
  if (version === null) {
    // Only the latest counts, so that undoing an edit makes a new version.
    if (earlier[0]?.digest === digest) return earlier[0];
    const [highest] = newestFirst(earlier);
    return highest ? semver.inc(highest.number, "patch")! : "1.0.0";
  }
  const used = earlier.filter(({ number }) => withoutRevision(number) === version);
  if (used.length === 0) return version;
  const same = (mayRevise ? used.slice(0, 1) : used).find((other) => other.digest === digest);
  if (same) return same;
  if (mayRevise) return revisionOf(version, used.length);
  throw new Refusal(
    "version_exists",
    `${skillId}@${version} exists with other content, and a version never changes. Raise the version number, or leave it out.`,
  );
}
