import os from "node:os";

import { findEarlyScripts } from "@/lib/engine/packages/early-scripts";
import { packagesFolder } from "@/lib/engine/packages/install/installer";
import { installPackages } from "@/lib/engine/sandbox/packages";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { resolutionsOf } from "../packages/shared/recorded-resolutions";

/** Workers on one host may have separate data folders. */
const thisMachine = () => `${os.hostname()} ${packagesFolder()}`;

/** Each machine has its own items. A failure is not retried here: the first run tries again, and its log says why. */
export const installPackagesEarly = defineJob({
  name: "packages.install",
  summary: phrase("Install the packages of new versions before their first run."),
  due: async (db) => (readSettings().packages.installsEarly ? findDueVersions(db) : []),
  async prepare({ versionId }, { db, signal, withConnection }) {
    const version = await db.version.findUniqueOrThrow({
      where: { id: versionId },
      select: { manifest: true },
    });
    const source = {
      manifest: manifestOf(version),
      files: await withConnection(() => loadVersionFiles(db, versionId)),
    };
    const setup = { ...source, signal, log: { append() {} }, resolutions: resolutionsOf(versionId) };
    for (const script of findEarlyScripts(source)) await installPackages(setup, script);
    return true;
  },
  async handle({ versionId }, { tx }) {
    await tx.earlyInstall.update({ where: { versionId }, data: { machines: { push: thisMachine() } } });
  },
});

/** Only versions that are past review, and recent ones, so that a new machine doesn't install for the whole catalog. */
function findDueVersions(db: Db): Promise<{ id: string; versionId: string }[]> {
  const machine = thisMachine();
  return db.$queryRaw`
    SELECT v.id || ' ' || ${machine} AS id, v.id AS "versionId"
    FROM early_installs e JOIN versions v ON v.id = e.version_id JOIN skills s ON s.id = v.skill_id
    WHERE ${machine} <> ALL(e.machines) AND v.state = 'ready' AND s.archived_at IS NULL
      AND (s.current_version_id = v.id OR v.held) AND coalesce(v.released_at, v.published_at) > now() - interval '1 day'
    ORDER BY v.published_at DESC LIMIT 20`;
}
