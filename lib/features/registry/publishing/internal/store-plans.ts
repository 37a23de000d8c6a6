import { pick, uniq, without } from "es-toolkit";

import { type GoldenCase, readGoldenCases } from "@/lib/engine/bundle/golden-cases";
import { readInvocation } from "@/lib/engine/bundle/manifest/invocation";
import { TEST_CASES_FILE } from "@/lib/engine/bundle/test-cases";
import { needsPackages, usesNoPackages } from "@/lib/engine/packages/early-scripts";
import { notify } from "@/lib/features/notifications/shared/notify";
import type { Prisma } from "@/lib/platform/database/database";
import { insertRows } from "@/lib/platform/database/insert-rows";
import { stringifyJson } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import { endOlderCanary } from "../../canaries/shared/canary-lifecycle";
import { setCurrentVersions } from "../../internal/current-version";
import { storeBlobs } from "../../shared/blobs";
import { loadOwners } from "../../shared/owners";
import { skillPageUrl } from "../../shared/skill-page";
import type { VersionPlan } from "./plan-version";
import type { PublishContext } from "./publication";

/** Writes many skills' plans in a few statements. Only rare cases need a statement per skill. */
export async function storePlans(
  plans: VersionPlan[],
  { tx, namespace, publisher }: PublishContext,
): Promise<void> {
  const created = plans.flatMap(({ version, ...plan }) => (version ? [{ ...plan, version }] : []));
  await tx.skill.createMany({ data: plans.filter(({ isNew }) => isNew).map(({ skill }) => skill) });
  await insertRows<Prisma.VersionCreateManyInput>(
    tx,
    "versions",
    created.map(({ skill, version, commit, bundle }) => ({
      ...version,
      ...pick(bundle, ["name", "description", "tags", "triggers", "instructions", "risk", "digest"]),
      skillId: skill.id,
      commit,
      manifest: stringifyJson(
        bundle.manifest.executor && usesNoPackages(bundle)
          ? { ...bundle.manifest, needs: { ...bundle.manifest.needs, usesNoPackages: true } }
          : bundle.manifest,
      ),
      ...readInvocation(bundle.files),
      ...goldenCaseColumns(readGoldenCases(bundle.files).cases),
      findings: JSON.stringify(bundle.findings),
      dependsOn: bundle.dependsOn.map((id) => (id.includes("/") ? id : `${namespace.name}/${id}`)),
      requires: without(
        uniq(bundle.requires.map((needed) => `${needed.namespace ?? namespace.name}/${needed.slug}`)),
        skill.id,
      ),
      bundled: !publisher,
      publisherId: publisher?.id,
    })),
  );
  const files = created.flatMap(({ version, bundle }) =>
    bundle.files.map((file) => ({ ...file, versionId: version.id })),
  );
  await storeBlobs(tx, new Map(files.map(({ hash, bytes }) => [hash, bytes])));
  await insertRows<Prisma.VersionFileCreateManyInput>(
    tx,
    "version_files",
    files.map((file) => ({
      ...pick(file, ["versionId", "path", "hash", "executable"]),
      size: file.bytes.length,
    })),
  );
  const withTests = created.filter(({ bundle }) =>
    bundle.files.some(({ path }) => TEST_CASES_FILE.test(path)),
  );
  // The examples' tests run only on request, so that a first start downloads no package and calls no model.
  if (withTests.length > 0)
    await tx.versionTest.createMany({
      data: withTests.map(({ version }) => ({ versionId: version.id, ...(!publisher && { dueAt: null }) })),
    });
  // Nor are the examples' packages installed early.
  const withPackages = publisher ? created.filter(({ bundle }) => needsPackages(bundle)) : [];
  if (withPackages.length > 0)
    await tx.earlyInstall.createMany({
      data: withPackages.map(({ version }) => ({ versionId: version.id })),
    });
  // Until a skill has a live version, the catalog shows its newest.
  const shown = created.filter(({ status, live }) => status === "live" || live === null);
  await setCurrentVersions(
    tx,
    ...shown.map(({ skill, bundle, version, status }) => ({
      skill,
      version: { ...bundle, ...version },
      isLive: status === "live",
    })),
  );

  for (const { skill, bundle, sync, isMoved, status, live, number } of plans) {
    const data = {
      ...(bundle.plugin && bundle.plugin.slug !== skill.plugin && { plugin: bundle.plugin.slug }),
      ...(isMoved && { sourceId: sync?.sourceId, sourcePath: sync?.path }),
    };
    if (data.plugin || isMoved) await tx.skill.update({ where: { id: skill.id }, data });
    if (status === "live" && live) await endOlderCanary(tx, skill.id, number);
    if (status === "unchanged" || sync || !publisher || skill.ownerId === publisher.id) continue;
    const otherOwners = (await loadOwners(tx, skill)).filter(({ id }) => id !== publisher.id);
    if (otherOwners.length === 0) continue;
    await notify(tx, otherOwners, {
      namespace: skill.namespace,
      title: msg("version_published", "{actor} published {version}", {
        actor: publisher.name,
        version: `${skill.id}@${number}`,
      }),
      link: skillPageUrl(skill.id, "versions"),
    });
  }
}

function goldenCaseColumns(cases: GoldenCase[]) {
  return { goldenCases: JSON.stringify(cases), hasGoldenCases: cases.length > 0 };
}
