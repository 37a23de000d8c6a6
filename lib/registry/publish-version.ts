import semver from "semver";
import { z } from "zod";

import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { SkillSource } from "@/lib/bundle/find-skills";
import { type Bundle, readBundle } from "@/lib/bundle/read-bundle";
import type { Transaction } from "@/lib/infra/database";
import { namespaceName } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";
import { authorizeScope } from "@/lib/kernel/scope";

import { effectiveRisk, lockSkill, newestFirst, releaseIfDue } from "./versions";

export const publishedView = z.object({
  skill: z.string(),
  name: z.string(),
  version: z.string(),
  status: z.enum(["live", "held", "in_review", "unchanged"]),
});

export const publishVersion = defineMutation({
  name: "versions.publish",
  summary: "Store one skill's files as a new version.",
  permission: "skills.publish",
  input: z.object({
    namespace: namespaceName,
    hold: z.boolean().default(false),
    source: z.custom<SkillSource>((source) => source !== undefined),
    /** The folder of each skill that the same upload has published, by id. */
    siblings: z.custom<Map<string, string>>().optional(),
  }),
  output: publishedView,
  target: ({ namespace, source }) => `${namespace}/${source.folderName}`,
  async prepare({ namespace, source }, { db, authorize }) {
    await authorizeScope(db, authorize, namespace);
    return readBundle(source);
  },
  async handle({ namespace, hold, siblings }, { tx, actor, prepared: bundle }) {
    const { name, description, tags, triggers, instructions, risk, digest } = bundle;
    const skillId = `${namespace}/${bundle.slug}`;
    if (siblings?.has(skillId)) {
      throw new Refusal(
        "conflict",
        `${siblings.get(skillId)} in the same upload is named "${name}" too. Rename one, or publish them one by one.`,
      );
    }
    await lockSkill(tx, skillId);
    const earlier = await tx.version.findMany({
      where: { skillId },
      select: { number: true, digest: true, name: true },
      orderBy: { publishedAt: "desc" },
    });
    const { number, isNew } = chooseNumber(skillId, bundle, earlier);
    const published = { skill: skillId, name, version: number };
    if (!isNew) return { result: { ...published, status: "unchanged" as const }, audit: null };

    // Only Skillyard itself publishes without a person, and only its own examples, which come reviewed.
    const publisherId = actor.kind === "person" ? actor.id : null;
    const bundled = publisherId === null;
    const skill = await tx.skill.upsert({
      where: { id: skillId },
      create: { id: skillId, namespace, ownerId: publisherId },
      update: {},
    });
    const state = bundled || effectiveRisk(bundle, skill) === "low" ? "ready" : "in_review";
    const id = newId("ver");
    const manifest = JSON.stringify(bundle.manifest);
    await tx.version.createMany({
      data: {
        id,
        skillId,
        number,
        digest,
        name,
        description,
        tags,
        triggers,
        instructions,
        manifest,
        risk,
        bundled,
        publisherId,
        state,
        held: hold,
      },
    });
    await storeFiles(tx, id, bundle);

    const released = await releaseIfDue(tx, id);
    const status = released === "live" || released === "in_review" ? released : ("held" as const);
    return {
      result: { ...published, status },
      audit: { target: `${skillId}@${number}`, skill: skillId, after: { status, risk, digest } },
    };
  },
});

type Earlier = { number: string; digest: string; name: string };

/** `earlier` has the last published first. */
function chooseNumber(
  skillId: string,
  bundle: Bundle,
  earlier: Earlier[],
): { number: string; isNew: boolean } {
  const [latest] = earlier;
  if (latest && lettersOf(latest.name) !== lettersOf(bundle.name)) {
    throw new Refusal(
      "conflict",
      `"${bundle.name}" would get the id ${skillId}, which "${latest.name}" has. Give it another name.`,
    );
  }
  if (bundle.version === null) {
    // Only the latest counts, so that undoing an edit makes a new version.
    if (latest?.digest === bundle.digest) return { number: latest.number, isNew: false };
    const [highest] = newestFirst(earlier);
    return { number: highest ? semver.inc(highest.number, "patch")! : "1.0.0", isNew: true };
  }
  const used = earlier.find((version) => version.number === bundle.version);
  if (used && used.digest !== bundle.digest) {
    const message = `${skillId}@${used.number} exists with other content, and a version never changes. Raise the version number, or leave it out.`;
    throw new Refusal("version_exists", message);
  }
  return { number: bundle.version, isNew: !used };
}

/** Two Chinese names can sound alike, and so share a slug, without being one name. */
function lettersOf(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

async function storeFiles(tx: Transaction, versionId: string, { files }: Bundle): Promise<void> {
  const stored = await tx.blob.findMany({
    where: { hash: { in: files.map((file) => file.hash) } },
    select: { hash: true },
  });
  const missing = new Map(files.map((file) => [file.hash, file.bytes]));
  for (const { hash } of stored) missing.delete(hash);
  // In one order, so that two uploads that share files can't deadlock.
  for (const hash of [...missing.keys()].toSorted()) {
    await tx.$executeRaw`INSERT INTO blobs (hash, bytes) VALUES (${hash}, ${missing.get(hash)}) ON CONFLICT DO NOTHING`;
  }
  await tx.versionFile.createMany({
    data: files.map(({ path, hash, executable, bytes }) => ({
      versionId,
      path,
      hash,
      executable,
      size: bytes.length,
    })),
  });
}
