// What is asked to be published, and what it is published into.

import type { AddedPackage } from "@/lib/engine/bundle/manifest/manifest";
import type { Db, Prisma } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

import type { StoredSkill } from "../../shared/versions";
import type { CheckedBundle } from "./read-and-check";
import type { SyncOrigin } from "./same-skill-rule";

export interface Publication {
  bundle: CheckedBundle;
  hold?: boolean;
  /** The publisher confirms that this is the same skill, even if it looks unrelated to the last version. */
  replace?: boolean;
  commit?: string;
  authorEmails?: string[];
  sync?: SyncOrigin;
  edit?: VersionEdit;
}

/** An edit of the version `base`, started when `latest` was the last version published. */
export interface VersionEdit {
  base: string;
  latest: string;
  changelog?: string;
  /** Allows a revision of a live `base`, even if other versions have been published since. */
  mayReviseLive?: boolean;
  /** Makes a revision of `base` that has the same files, and these added packages. */
  addedPackages?: AddedPackage[];
}

export const withVersions = {
  include: {
    versions: {
      omit: { instructions: true, manifest: true, findings: true },
      orderBy: { publishedAt: "desc" },
    },
  },
} as const;
export type ExistingSkill = Prisma.SkillGetPayload<typeof withVersions>;

export interface PublishContext {
  tx: Db;
  namespace: StoredSkill["scope"];
  /** Null when Skillyard publishes its bundled examples, which need no review. */
  publisher: Person | null;
}
