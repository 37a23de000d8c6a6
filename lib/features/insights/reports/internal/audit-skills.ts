// Gathers the data on every live skill, and judges each one.

import { memoize, union, uniq } from "es-toolkit";

import { listParameters } from "@/lib/engine/bundle/manifest/parameters";
import { hasPlainScripts } from "@/lib/engine/bundle/manifest/scripts";
import { countFeedback, NO_FEEDBACK } from "@/lib/features/feedback/shared/feedback-counts";
import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { isOwner } from "@/lib/features/registry/shared/owners";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { manifestOf, findingsOf } from "@/lib/features/registry/shared/versions";
import { createLeaderFinder } from "@/lib/features/routing/shared/leader-finder";
import { Ranker } from "@/lib/features/routing/shared/ranker";
import { Prisma, type Db } from "@/lib/platform/database/database";
import { addToGroup, groupBy } from "@/lib/platform/group-by";
import { can } from "@/lib/platform/kernel/access";
import { addDays, periodOf, spanOf } from "@/lib/platform/kernel/days";
import { loadPeople } from "@/lib/platform/kernel/people";
import { createYielder } from "@/lib/platform/yielder";

import { sumMetricsBy } from "../../internal/sum-metrics";
import { countUsage } from "../../usage/shared/count-usage";
import { withinPeriod } from "../../usage/shared/usage-filter";
import { type ReportingCoverage, type Dependents, periodMetrics, type StoredEntry } from "../shared/entry";
import { REPORT_DAYS } from "../shared/verdicts";
import type { SkillAuditData } from "./checks";
import { judgeSkill } from "./judge-skill";
import {
  findCompanions,
  findOverlaps,
  findRoutedRequests,
  rerouteWithout,
  waitForConflictReport,
} from "./relations";
import { loadCoverageCounter, findUsers } from "./skill-users";

const { sql } = Prisma;

export type AuditedSkill = Omit<StoredEntry, "previous">;

export async function auditSkills(
  db: Db,
  lastDay: string,
  stop?: AbortSignal,
): Promise<{ entries: AuditedSkill[]; coverage: ReportingCoverage }> {
  await countUsage();
  await waitForConflictReport(db, stop);
  const period = await periodOf(db, { days: REPORT_DAYS, to: lastDay });
  const earlier = await periodOf(db, { days: REPORT_DAYS, to: addDays(period.from, -1) });
  const span = await spanOf(db, period);
  const skills = await loadSkills(db, span.lt);
  const [catalog, people] = [await currentCatalog(), await loadPeople(db, { roles: { some: {} } })];

  const bySkill = sql`facet = 'all' AND skill_id <> ''`;
  const nowOf = await sumMetricsBy(db, sql`${bySkill} AND ${withinPeriod(period)}`, sql`skill_id`);
  const beforeOf = await sumMetricsBy(db, sql`${bySkill} AND ${withinPeriod(earlier)}`, sql`skill_id`);
  const granted = skills.filter(({ capabilities }) => capabilities.length > 0).map(({ id }) => id);
  const versionMetricsOf = await sumMetricsBy(
    db,
    sql`facet = 'version' AND skill_id = ANY(${granted}) AND day <= ${lastDay}::date`,
    sql`key`,
  );
  const [usersOf, coverageOf] = [await findUsers(db, span), await loadCoverageCounter(db, span)];
  const [companions, requests] = [await findCompanions(db, span), await findRoutedRequests(db, span)];
  const installs = groupBy(await db.install.groupBy({ by: ["skillId", "userId"] }), ({ skillId }) => skillId);
  const callers = findDependentSkills(skills);
  const feedback = await countFeedback(db, { version: { currentOf: { isLive: true } }, at: { lt: span.lt } });

  const openNamespaces = uniq(skills.filter(({ isOpen }) => isOpen).map(({ namespace }) => namespace));
  const overlapsIn = memoize((namespaces: string[]) => findOverlaps(db, namespaces), { getCacheKey: String });
  const [entries, yieldIfDue] = [new Array<AuditedSkill>(), createYielder()];
  for (const [namespace, own] of groupBy(skills, (skill) => skill.namespace)) {
    // An entry may depend only on namespaces that every reader of this namespace can see.
    const visibleNamespaces = union(openNamespaces, [namespace]);
    const view = catalog.offered(visibleNamespaces);
    const overlaps = await overlapsIn(visibleNamespaces);
    const findLeaders = createLeaderFinder(await Ranker.of(view));
    const members = new Map(
      people.filter((each) => each.rolesByNamespace.has(namespace)).map((each) => [each.id, each]),
    );
    const coverage = coverageOf([...members.values()]);

    for (const skill of own) {
      stop?.throwIfAborted();
      const { id, name, version, schedules } = skill;
      const dependents = { ...usersOf(id), skills: callers.get(id) ?? [], schedules };
      const owners = [...members.values()].filter((member) => isOwner(member, skill));
      const skillData: SkillAuditData = {
        ...skill,
        coverage,
        now: nowOf(id),
        before: beforeOf(id),
        live: versionMetricsOf(`${id}@${version}`),
        feedback: feedback.get(skill.currentVersionId!) ?? NO_FEEDBACK,
        isNew: skill.publishedAt >= span.gte,
        isDependedOn: dependents.skills.length + schedules + dependents.redirected > 0,
        installs: coverageOf((installs.get(id) ?? []).flatMap(({ userId }) => members.get(userId) ?? [])),
        overlap: overlaps.get(id) ?? null,
        companion:
          companions.get(id)?.find(({ other }) => visibleNamespaces.includes(namespaceOf(other))) ?? null,
        missing: {
          ...skill.missing,
          owner: !skill.isBundled && !owners.some((owner) => can(owner, "skills.publish", namespace)),
        },
      };
      entries.push({
        ...judgeSkill(skillData),
        skill: id,
        name,
        version,
        owner: skill.ownerGroup ?? owners[0]?.name ?? null,
        now: periodMetrics.parse(skillData.now),
        before: periodMetrics.parse(skillData.before),
        feedback: skillData.feedback,
        coverage,
        dependents,
        without: await rerouteWithout(db, findLeaders, catalog.entries.get(id)!, requests.get(id)),
      });
      await yieldIfDue();
    }
  }
  return { entries, coverage: coverageOf(people) };
}

async function loadSkills(db: Db, publishedBefore: Date) {
  const rows = await db.skill.findMany({
    where: { isLive: true, archivedAt: null, versions: { some: { publishedAt: { lt: publishedBefore } } } },
    include: {
      scope: true,
      currentVersion: {
        omit: { instructions: true, changelog: true, goldenCases: true },
        include: { test: { select: { versionId: true } } },
      },
      versions: { select: { publishedAt: true }, orderBy: { publishedAt: "asc" }, take: 1 },
      schedules: { where: { nextAt: { not: null } }, select: { id: true } },
    },
    orderBy: { id: "asc" },
  });
  return rows.map(({ scope, currentVersion, ...skill }) => {
    const { name, description, number, bundled, dependsOn, test } = currentVersion!;
    const { inputSchema, grants, executor, chain, scripts, commands } = manifestOf(currentVersion!);
    const statesNoVersion = findingsOf(currentVersion!).some(({ rule }) => rule === "version-missing");
    return {
      ...skill,
      name,
      description,
      dependsOn,
      version: number,
      isChain: chain !== null,
      isOpen: scope.visibility === "open",
      isBundled: bundled,
      isServerOnly: skill.serverOnly,
      publishedAt: skill.versions[0]!.publishedAt,
      schedules: skill.schedules.length,
      parameters: listParameters(inputSchema).length,
      // Spawning a process doesn't go through the broker, so its use is never recorded.
      capabilities: grants.capabilities.filter((capability) => capability !== "process.spawn"),
      missing: {
        // A deprecated skill gets no hygiene findings.
        version: !skill.replacementId && statesNoVersion && !scope.mutedRules.includes("version-missing"),
        tests: !skill.replacementId && executor !== null && !hasPlainScripts({ scripts, commands }) && !test,
      },
    };
  });
}

function findDependentSkills(
  skills: Awaited<ReturnType<typeof loadSkills>>,
): Map<string, Dependents["skills"]> {
  const callers = new Map<string, Dependents["skills"]>();
  for (const { id: skill, replacementId, dependsOn, isChain } of skills) {
    if (replacementId) addToGroup(callers, replacementId, { skill, as: "redirect" });
    for (const named of new Set(dependsOn))
      addToGroup(callers, named, { skill, as: isChain ? "step" : "fallback" });
  }
  return callers;
}
