import { z } from "zod";

import { type DescribedFinding, toDescribedFindings } from "@/lib/engine/bundle/check/finding";
import { kindOf } from "@/lib/engine/bundle/manifest/kind";
import type { ManifestView } from "@/lib/engine/bundle/manifest/manifest";
import { can } from "@/lib/platform/kernel/access";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { jsonObjectView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg, verbatim } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { type Accepted, addAcceptances } from "../internal/acceptances";
import { rollbackTargetAmong } from "../internal/current-version";
import { reviewReasons } from "../internal/review-rule";
import { contextSize, contextSizeOf } from "../shared/context-size";
import { inputMappingOf } from "../shared/input-mapping";
import { findMissingRequirements } from "../shared/requirements";
import { skillReference } from "../shared/skill-id";
import { lifecycleOf, risk, skillView, versionStatus } from "../shared/skill-view";
import { contentObstacle, mayContainKey } from "../shared/stored-files";
import {
  effectiveRisk,
  installObstacle,
  isBelowMinimum,
  liveObstacle,
  loadObstacle,
  manifestOf,
  newestFirst,
  findingsOf,
  statusOf,
} from "../shared/versions";
import { skillSettings } from "./configure-skill";
import { unsafeFindSkillDetail } from "./internal/find-skill-detail";
import { describeMissingTools } from "./internal/missing-tools";
import { restrictionObstacle, runnersView } from "./restrict-runners";

const versionView = z.object({
  version: z.string(),
  digest: z.string(),
  status: versionStatus,
  risk,
  labels: z.array(z.string()),
  belowMinimum: z.boolean(),
  changelog: z.string().nullable(),
  commit: z.string().nullable(),
  publisher: z.string().nullable(),
  proposer: z.string().nullable(),
  publishedAt: z.date(),
  reviewer: z.string().nullable(),
  reason: messageView.nullable(),
});

const skillDetail = skillView.extend({
  digest: z.string(),
  whenToUse: z.string().nullable(),
  triggers: z.array(z.string()),
  instructions: z.string(),
  context: contextSize,
  manifest: z.custom<ManifestView>().meta({ type: "object" }),
  files: z.array(z.object({ path: z.string(), size: z.number(), executable: z.boolean() })),
  findings: z.custom<Accepted<DescribedFinding>[]>().meta({ type: "array", items: { type: "object" } }),
  mutedRules: z.array(z.string()),
  reviewReasons: z.array(messageView),
  versions: z.array(versionView),
  canary: z.object({ version: z.string(), percent: z.number(), flag: messageView.nullable() }).nullable(),
  rollbackTo: z.string().nullable(),
  minimumVersion: z.string().nullable(),
  /** Also null if the caller cannot see the replacement. */
  replacement: z.object({ skill: z.string(), input: jsonObjectView.nullable() }).nullable(),
  source: z
    .object({ id: z.string(), folder: z.string().nullable(), renamedTo: z.string().nullable() })
    .nullable(),
  ownerGroup: z.string().nullable().describe("Set if the owner is a group"),
  runners: runnersView,
  settings: skillSettings,
  /** Why the caller may not change `runners`, read the files, have an agent load them, or download them. */
  cannotRestrict: messageView.nullable(),
  cannotRead: messageView.nullable(),
  cannotLoad: messageView.nullable(),
  cannotInstall: messageView.nullable(),
  missingTools: messageView
    .nullable()
    .describe("Set if its code seems to start a document tool that no worker has"),
});

export type SkillDetail = z.output<typeof skillDetail>;

const WITHDRAWN = msg("version_withdrawn_reason", "The source no longer has these files.");

export const getSkill = defineQuery({
  name: "skills.get",
  summary: "Read a skill, as its live version or a named one describes it, with all its versions.",
  route: "GET /skills/{skill}",
  permission: "skills.read",
  input: z.object({ skill: skillReference }),
  output: skillDetail,
  async handle(input, { db, authorize, person }) {
    const version = await authorize(unsafeFindSkillDetail(db, input.skill));
    const { skill, owner, canary, replacement, versions } = version;
    const numberOf = (id?: string | null) => versions.find((each) => each.id === id)?.number;
    const live = skill.isLive ? numberOf(skill.currentVersionId) : undefined;
    const cannotRead = (await contentObstacle(db, person, version))?.reason ?? null;
    const notLive = liveObstacle(version, input.skill.includes("@"));
    const t = translatorOf(person);
    const findings = addAcceptances(
      version.acceptances,
      toDescribedFindings(findingsOf(version), skill.scope.mutedRules, t),
    );
    const manifest = manifestOf(version);
    const [unavailable = null] = await findMissingRequirements(db, [
      { namespace: skill.namespace, manifest },
    ]);

    return {
      ...version,
      ...lifecycleOf(skill),
      id: skill.id,
      version: version.number,
      status: statusOf(version, skill, canary?.versionId),
      risk: effectiveRisk(version, skill),
      kind: kindOf(manifest),
      userOnly: version.userOnly ?? false,
      tags: skill.tags,
      owner: skill.ownerGroup ?? owner,
      ownerGroup: skill.ownerGroup,
      manifest: {
        ...manifest,
        needs: { ...manifest.needs, flaw: manifest.needs.flaw && t(manifest.needs.flaw) },
      },
      unavailable,
      missingTools: unavailable ? null : await describeMissingTools(db, manifest.needs.usedTools),
      instructions: cannotRead && (await mayContainKey(db, version)) ? "" : version.instructions,
      context: contextSizeOf(version),
      // Findings quote the files.
      findings: cannotRead ? [] : findings,
      mutedRules: skill.scope.mutedRules,
      reviewReasons:
        version.state === "in_review"
          ? reviewReasons(effectiveRisk(version, skill), findings, skill.scope)
          : [],
      versions: newestFirst(versions).map((each) => ({
        ...each,
        version: each.number,
        status: statusOf(each, skill, canary?.versionId),
        risk: effectiveRisk(each, skill),
        labels: each.labels.toSorted(),
        belowMinimum: isBelowMinimum(each.number, skill),
        reason: each.state === "withdrawn" ? WITHDRAWN : each.reason === null ? null : verbatim(each.reason),
      })),
      canary: canary && { ...canary, version: numberOf(canary.versionId)!, flag: readMessage(canary.flag) },
      rollbackTo: (live && rollbackTargetAmong(versions, skill, live)?.number) || null,
      minimumVersion: skill.minimumVersion,
      replacement:
        replacement && can(person, "skills.read", replacement.namespace)
          ? { skill: replacement.id, input: inputMappingOf(skill) }
          : null,
      source: skill.sourceId
        ? { id: skill.sourceId, folder: skill.sourcePath, renamedTo: skill.renamedTo }
        : null,
      runners: { people: skill.runnerEmails, groups: skill.runnerGroups, roles: skill.runnerRoles },
      settings: skill,
      cannotRestrict: restrictionObstacle(person, skill)?.reason ?? null,
      cannotRead,
      cannotLoad: (loadObstacle(version) ?? notLive)?.reason ?? null,
      cannotInstall: (installObstacle(version) ?? notLive)?.reason ?? null,
    };
  },
});
