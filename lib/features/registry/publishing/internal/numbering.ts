import semver from "semver";

import {
  compareVersions,
  isPrerelease,
  revisionOf,
  withoutRevision,
} from "@/lib/engine/bundle/naming/version-number";
import type { Bundle } from "@/lib/engine/bundle/read-bundle";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

import { newestFirst, type StoredVersion } from "../../shared/versions";

/**
 * The version number for a bundle, or the earlier version that it repeats. `earlier` is sorted newest first.
 * With `mayRevise`, new content under a used number becomes the next revision of that number.
 */
export function chooseNumber<Earlier extends Pick<StoredVersion, "number" | "digest" | "state">>(
  skillId: string,
  { version, digest, plugin }: Pick<Bundle, "version" | "digest" | "plugin">,
  earlier: Earlier[],
  mayRevise: boolean,
): string | Earlier {
  // Content that was withdrawn from review comes back as a new version, with a new review.
  const isRepeated = (other: Earlier) => other.digest === digest && other.state !== "withdrawn";
  if (version === null) {
    // Only the latest counts, so that undoing an edit makes a new version.
    if (earlier[0] && isRepeated(earlier[0])) return earlier[0];
    // After 2.0.0-beta.1, the next patch would be 2.0.0, which is for its author to declare.
    const stable = earlier.filter(({ number }) => !isPrerelease(number));
    const [highest] = newestFirst(stable.length > 0 ? stable : earlier);
    // A plugin's skills can change while its version stays the same, so that version is only a starting point.
    const inherited = plugin?.version;
    if (inherited && (!highest || compareVersions(inherited, withoutRevision(highest.number)) >= 0)) {
      const uses = earlier.filter(({ number }) => withoutRevision(number) === inherited).length;
      return uses > 0 ? revisionOf(inherited, uses) : inherited;
    }
    return highest ? semver.inc(highest.number, "patch")! : "1.0.0";
  }
  const used = earlier.filter(({ number }) => withoutRevision(number) === version);
  if (used.length === 0) return version;
  const same = (mayRevise ? used.slice(0, 1) : used).find(isRepeated);
  if (same) return same;
  if (mayRevise || used.some((other) => other.digest === digest)) return revisionOf(version, used.length);
  throw new Refusal(
    "version_exists",
    msg(
      "version_exists",
      "{skill}@{version} already exists with different content, and a published version can't be changed. Increase the version number, or remove it to have one assigned.",
      { skill: skillId, version },
    ),
  );
}
