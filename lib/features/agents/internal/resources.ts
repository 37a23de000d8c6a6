// Skills as MCP's skills extension lists them, and their files.

import { SKILL_LIMITS, skillEntry } from "@modelcontextprotocol/server/ext/skills";
import { z } from "zod";

import { portableName, portableSkillMd, rewriteSkillMd } from "@/lib/engine/bundle/portable";
import { INSTRUCTIONS_FILE } from "@/lib/engine/bundle/upload/listing";
import { withCanariesFor } from "@/lib/features/registry/canaries/shared/canary-audience";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { groupBy } from "@/lib/platform/group-by";
import type { JsonObject } from "@/lib/platform/json/json";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { jsonObjectView, text } from "@/lib/platform/kernel/inputs";

import { unsafeFindInstallable, withManifest } from "./installable";

export const resourceEntry = z.object({
  uri: z.string(),
  frontmatter: jsonObjectView,
  resources: z.array(z.object({ uri: z.string(), digest: z.string(), size: z.number() })),
});

export const skillLocation = z.object({ namespace: text(64), name: text(64) });

export async function findEntry(db: Db, person: Person, namespace: string, name: string) {
  const live = await unsafeFindInstallable(db, namespace, name, {
    namespace: { in: namespacesWhere(person, "skills.read") },
  });
  return live && (await toEntries(db, await withCanariesFor(db, person.id, [live])))[0];
}

/** Leaves out skills that exceed the extension's limits. */
export async function toEntries(db: Db, versions: StoredVersion[]) {
  const stored = await db.versionFile.findMany({
    where: { versionId: { in: versions.map(({ id }) => id) } },
  });
  const hashes = stored.filter(({ path }) => INSTRUCTIONS_FILE.test(path)).map(({ hash }) => hash);
  const blobs = new Map(
    (await db.blob.findMany({ where: { hash: { in: hashes } } })).map(({ hash, bytes }) => [hash, bytes!]),
  );
  const filesOf = groupBy(stored, ({ versionId }) => versionId);

  const entries = versions.map(async (version) => {
    const all = filesOf.get(version.id)!;
    const ownFile = all.find(({ path }) => INSTRUCTIONS_FILE.test(path));
    const own = ownFile && blobs.get(ownFile.hash);
    const folder = `${version.skill.namespace}/${portableName(version.skillId)}`;
    const check = async (skillMd: Uint8Array) => ({
      skillMd,
      ...(await skillEntry(folder, { "SKILL.md": skillMd })),
    });
    // The extension parses frontmatter more strictly than other tools, so rewrite the file if it is refused.
    const checked = await check(portableSkillMd(withManifest(version), own))
      .catch(() => check(rewriteSkillMd(withManifest(version), own)))
      .catch(() => null);
    if (!checked) return [];
    const { skillMd, uri, frontmatter } = checked;
    const files = [
      { path: "SKILL.md", hash: sha256(skillMd), size: skillMd.length },
      ...all.filter((file) => file !== ownFile),
    ];
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    if (files.length > SKILL_LIMITS.files || bytes > SKILL_LIMITS.bytes) return [];
    const resources = files.map(({ path, hash, size }) => ({
      uri: `skill://${folder}/${path.split("/").map(encodeURIComponent).join("/")}`,
      digest: `sha256:${hash}`,
      size,
    }));
    return [{ skillMd, files, entry: { uri, frontmatter: frontmatter as JsonObject, resources } }];
  });
  return (await Promise.all(entries)).flat();
}
