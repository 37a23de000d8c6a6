import { z } from "zod";

import { toSkillPath } from "@/lib/engine/bundle/skill-path";
import type { Db } from "@/lib/platform/database/database";
import type { Context } from "@/lib/platform/kernel/operation";

import { unsafeFindVersion } from "../../shared/find-version";
import { contentObstacle } from "../../shared/stored-files";

export const filePath = z
  .string()
  .max(1024)
  .refine((path) => !path.includes("\0"));

/** One file of a version, if the caller may read that version's files. */
export async function findReadableFile(
  { skill, version: number, path }: { skill: string; version: string; path: string },
  { db, authorize, person }: Context & { db: Db },
) {
  const version = await authorize(unsafeFindVersion(db, `${skill}@${number}`));
  const obstacle = await contentObstacle(db, person, version);
  if (obstacle) throw obstacle;
  const { id: versionId, namespace } = version;
  const find = (path: string) =>
    db.versionFile.findUnique({ where: { versionId_path: { versionId, path } } });
  // Try the literal path first, because a folder may really be named {baseDir}.
  const found = (await find(path)) ?? (await find(toSkillPath(path)));
  return authorize(found && { ...found, namespace });
}
