// A share link is a secret URL. `npx skills add` writes it to a lockfile, so it has a narrow scope and expires.

import { z } from "zod";

import { toPortableFiles } from "@/lib/engine/bundle/portable";
import { streamZip } from "@/lib/engine/bundle/upload/stream-zip";
import { storeBlobs } from "@/lib/features/registry/shared/blobs";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { database, type Prisma, type ShareLink, type Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { chunksOf, inMemory } from "@/lib/platform/files/content";
import { withSpool } from "@/lib/platform/files/spool";
import { can } from "@/lib/platform/kernel/access";
import { loadPerson } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

import { unsafeListInstallable, withManifest } from "./installable";

/** `npx skills add` silently drops a skill that exceeds these limits. */
const CLIENT_LIMITS = { files: 1000, bytes: 50 * 1024 * 1024 };

export const shareLinkView = z.object({
  id: z.string(),
  namespace: z.string(),
  /** Empty means every skill in the namespace. */
  skills: z.array(z.string()),
  maker: z.string(),
  expiresAt: z.date(),
  lastUsedAt: z.date().nullable(),
});

/** An expired or revoked link gets the same error as an unknown one. */
export async function findValidShareLink(db: Db, secret: string): Promise<ShareLink> {
  const link = await db.shareLink.findUnique({
    where: { hash: sha256(secret), expiresAt: { gt: new Date() } },
  });
  const maker = link && (await loadPerson(db, link.makerId));
  if (link && maker && can(maker, "skills.publish", link.namespace)) return link;
  throw new Refusal(
    "not_found",
    msg("share_link_invalid", "This share link is invalid, has expired or was revoked."),
  );
}

export function sharedSkillsFilter({
  namespace,
  skills,
}: Pick<ShareLink, "namespace" | "skills">): Prisma.SkillWhereInput {
  return { namespace, id: skills.length > 0 ? { in: skills } : undefined };
}

export async function listSharedVersions(db: Db, link: Pick<ShareLink, "namespace" | "skills">) {
  const { versions } = await unsafeListInstallable(db, sharedSkillsFilter(link));
  const tooLarge = await db.$queryRaw<{ id: string }[]>`
    SELECT version_id AS id FROM version_files WHERE version_id = ANY(${versions.map(({ id }) => id)})
    GROUP BY 1 HAVING count(*) >= ${CLIENT_LIMITS.files} OR sum(size) > ${CLIENT_LIMITS.bytes}`;
  return versions.filter((version) => !tooLarge.some(({ id }) => id === version.id));
}

/** Returns each version's archive hash. An archive is built once and stored, as the client checks it against the index. */
export async function ensureArchives(db: Db, versions: StoredVersion[]): Promise<Map<string, string>> {
  const findStored = async () => {
    const rows = await db.sharedArchive.findMany({
      where: { versionId: { in: versions.map(({ id }) => id) } },
    });
    return new Map(rows.map(({ versionId, hash }) => [versionId, hash]));
  };
  const stored = await findStored();
  if (stored.size === versions.length) return stored;
  for (const version of versions.filter(({ id }) => !stored.has(id))) {
    const { files } = toPortableFiles(withManifest(version), await loadVersionFiles(db, version.id));
    const zip = streamZip(
      files.map((file) => ({ ...file, size: file.bytes.length, chunks: chunksOf(inMemory(file.bytes)) })),
    );
    await withSpool(async (spool) => {
      const archive = await spool.add(zip);
      const data = { versionId: version.id, hash: archive.hash };
      await database().$transaction(async (tx) => {
        await storeBlobs(tx, new Map([[archive.hash, archive]]));
        await tx.sharedArchive.createMany({ data, skipDuplicates: true });
      });
    });
  }
  // Another request may have made some first.
  return findStored();
}
