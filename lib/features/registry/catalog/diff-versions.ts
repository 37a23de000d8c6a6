import { difference } from "es-toolkit";
import { z } from "zod";

import { diffFiles } from "@/lib/engine/bundle/diff";
import { addedGrants, type Grants, NO_GRANTS } from "@/lib/engine/bundle/manifest/risk";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { findLiveNumber, findRollbackTarget } from "../internal/current-version";
import { unsafeFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";
import { contentObstacle, listStoredFiles } from "../shared/stored-files";
import { manifestOf } from "../shared/versions";

export const diffView = z.object({
  /** Null for a first version, all of which is new. */
  from: z.string().nullable(),
  to: z.string(),
  /** The permissions that `to` has and `from` does not, and the reverse. */
  gained: z.custom<Grants>(),
  lost: z.custom<Grants>(),
  /** The added packages that only `to` has, and those that only `from` has. */
  packages: z.object({ gained: z.array(z.string()), lost: z.array(z.string()) }),
  files: z.array(
    z.object({
      path: z.string(),
      change: z.enum(["added", "removed", "changed"]),
      hunks: z.array(
        z.object({
          oldStart: z.number(),
          newStart: z.number(),
          lines: z.custom<string[]>().meta({ type: "array", items: { type: "string" } }),
        }),
      ),
      note: messageView.nullable(),
    }),
  ),
});

export type DiffView = z.output<typeof diffView>;

export const diffVersions = defineQuery({
  name: "versions.diff",
  summary:
    "Compare two versions. With no `from`, it is the live version, or for that one the version before it.",
  route: "GET /skills/{skill}/diff",
  permission: "skills.read",
  input: z.object({ skill: skillId, from: versionNumber.optional(), to: versionNumber }),
  output: diffView,
  async handle({ skill, ...asked }, { db, authorize, person }) {
    const find = (number: string) =>
      authorize(unsafeFindVersion(db, `${skill}@${number}`), `${skill}@${number}`);
    const to = await find(asked.to);
    // Never compare with a pending or rejected version, because its unapproved changes would not show as new.
    const live = await findLiveNumber(db, skill);
    const baseline =
      asked.from ??
      (live && live !== to.number ? live : (await findRollbackTarget(db, to.skill, to.number))?.number);
    const from = baseline ? await find(baseline) : null;
    const obstacle =
      (await contentObstacle(db, person, to)) ?? (from && (await contentObstacle(db, person, from)));
    if (obstacle) throw obstacle;

    const [had, has] = [from ? manifestOf(from).grants : NO_GRANTS, manifestOf(to).grants];
    const [before, after] = [addedPackagesOf(from), addedPackagesOf(to)];
    return {
      from: from?.number ?? null,
      to: to.number,
      gained: addedGrants(has, had),
      lost: addedGrants(had, has),
      packages: { gained: difference(after, before), lost: difference(before, after) },
      files: await diffFiles(
        from ? await listStoredFiles(db, from.id) : [],
        await listStoredFiles(db, to.id),
      ),
    };
  },
});

function addedPackagesOf(version: { manifest: string } | null): string[] {
  const added = (version && manifestOf(version).needs.addedPackages) ?? [];
  return added.map(({ ecosystem, spec }) => `${spec} (${ecosystem === "python" ? "Python" : "npm"})`);
}
