// Decides what publishing one skill would do, without writing anything.

import { withoutRevision } from "@/lib/engine/bundle/naming/version-number";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { msg } from "@/lib/platform/messages/message";

import { isHeldAsPrerelease, shouldGoLive, versionToExceed } from "../../internal/current-version";
import { describeBrokenRedirects } from "../../internal/redirects";
import { chainObstacle } from "../../shared/chain-rule";
import { unsafeFindVersion } from "../../shared/find-version";
import { isBelowMinimum } from "../../shared/versions";
import { forecastReview } from "../shared/forecast-review";
import { findInheritedPackages, withAddedPackages } from "./added-packages";
import { chooseNumber } from "./numbering";
import { hasOutdatedScripts } from "./outdated-scripts";
import { checkSameSkill, identityObstacle, staleEditObstacle } from "./plan-obstacles";
import type { ExistingSkill, Publication, PublishContext } from "./publication";

export type VersionPlan = Awaited<ReturnType<typeof planVersion>>;

export async function planVersion(
  publication: Publication,
  existing: ExistingSkill | undefined,
  context: PublishContext,
) {
  const { bundle, sync, edit, hold = false } = publication;
  const skill = existing ?? (await newSkill(publication, context));
  const earlier = existing?.versions ?? [];
  const [latest] = earlier;
  const live =
    (existing?.isLive && earlier.find(({ id }) => id === existing.currentVersionId)?.number) || null;
  // A revision sorts below any pending version, so the pending version can still go live later.
  const revisesLive = edit?.mayReviseLive === true && edit.base === live && latest?.number !== live;
  const changesPackages = edit?.addedPackages !== undefined;
  const obstacle =
    existing &&
    !changesPackages &&
    ((edit && !revisesLive && staleEditObstacle(edit, existing, live)) ||
      identityObstacle(publication, existing));
  if (obstacle) throw obstacle;

  const isMoved = existing !== undefined && sync !== undefined && existing.sourcePath !== sync.path;
  const notes = isMoved
    ? [
        existing.sourceId
          ? msg("publish_folder_moved", "The skill was moved from the folder {folder}.", {
              folder: existing.sourcePath!,
            })
          : msg("publish_now_synced", "The skill is now synced from this source."),
      ]
    : [];
  const plan = { ...publication, skill, isNew: !existing, isMoved, live, notes };

  const stated = revisesLive || changesPackages ? withoutRevision(edit.base) : bundle.version;
  const mayRevise = sync !== undefined || (edit !== undefined && withoutRevision(edit.base) === stated);
  let number = chooseNumber(
    skill.id,
    { ...bundle, version: stated, ...(changesPackages && { digest: "" }) },
    earlier,
    mayRevise,
  );
  // Only the live version is renewed, so that content which was rolled back doesn't return.
  if (
    number === latest &&
    latest.number === live &&
    (await hasOutdatedScripts(context.tx, latest.id, bundle))
  ) {
    number = chooseNumber(skill.id, { ...bundle, version: stated, digest: "" }, earlier, true);
    notes.push(
      msg(
        "publish_renewed",
        "The files are unchanged. This version replaces one from Skillyard 0.1.0, so that it gets the current scripts, commands and limits.",
      ),
    );
  }
  if (typeof number !== "string") {
    if (number.state === "in_review")
      notes.push(msg("publish_still_in_review", "This version is still waiting for review."));
    else if (number.state !== "ready")
      notes.push(
        msg(
          "publish_version_unusable",
          "{state, select, rejected {This version was rejected and can't be used.} yanked {This version was yanked and can't be used.} other {This version was withdrawn and can't be used.}}",
          { state: number.state },
        ),
      );
    else if (live && live !== number.number)
      notes.push(msg("publish_other_live", "The live version is {version}.", { version: live }));
    return { ...plan, number: number.number, status: "unchanged" as const, version: null };
  }
  if (existing?.archivedAt)
    throw new Refusal(
      "conflict",
      msg("publish_skill_archived", "{skill} is archived. Restore it first.", { skill: skill.id }),
    );
  if (existing) notes.push(...(await checkSameSkill(publication, existing, context)));
  const { chain } = bundle.manifest;
  const broken =
    chain &&
    (await chainObstacle((step) => unsafeFindVersion(context.tx, step), chain, skill, context.publisher));
  if (broken) throw broken;

  const packagesFrom = existing ? skill.id : sync?.formerId;
  const inherited =
    packagesFrom && !changesPackages ? await findInheritedPackages(context.tx, packagesFrom) : null;
  const reasons = context.publisher ? await forecastReview(context.tx, bundle, context.namespace, skill) : [];
  // This version includes the latest one's unapproved content, so it inherits that version's authors.
  const inheritedAuthors =
    (sync || edit) && !revisesLive && latest && latest.state !== "ready" ? latest.authorEmails : [];
  const lastChangelog = earlier.find(({ changelog }) => changelog !== null)?.changelog;
  const waitsAsPrerelease = reasons.length === 0 && isHeldAsPrerelease(number, live);
  const breakage =
    live && context.publisher
      ? await describeBrokenRedirects(context.tx, context.publisher, skill.id, bundle.manifest)
      : null;
  const toExceed = versionToExceed(number, live, earlier, skill);
  const version = {
    id: newId("ver"),
    number,
    state: reasons.length > 0 ? ("in_review" as const) : ("ready" as const),
    held: hold || waitsAsPrerelease || breakage !== null,
    changelog: edit?.changelog || (bundle.changelog === lastChangelog ? null : bundle.changelog),
    authorEmails: [
      ...new Set([
        ...(publication.authorEmails ?? []),
        ...inheritedAuthors,
        ...(inherited?.authorEmails ?? []),
      ]),
    ],
    tokenMakerId: context.publisher?.token?.makerId ?? null,
  };
  const pendingStatus = version.state === "in_review" ? version.state : ("held" as const);
  const status = shouldGoLive(version, skill, toExceed) ? ("live" as const) : pendingStatus;
  notes.push(...reasons);
  if (breakage) notes.push(breakage, msg("publish_held", "This version is held until someone releases it."));
  else if (status === "held" && !hold)
    notes.push(
      isBelowMinimum(number, skill)
        ? msg("publish_below_minimum", "This version is below the minimum version.")
        : waitsAsPrerelease
          ? msg("publish_prerelease", "This version is a prerelease, so {version} stays live.", {
              version: live!,
            })
          : toExceed === live
            ? msg("publish_newer_live", "A newer version, {version}, is live.", { version: live! })
            : msg("publish_newer_released", "A newer version, {version}, was already released.", {
                version: toExceed!,
              }),
    );
  if (status === "live" && live)
    notes.push(msg("publish_replaces_live", "This version replaces {version}.", { version: live }));
  return {
    ...plan,
    bundle: withAddedPackages(bundle, edit?.addedPackages ?? inherited?.packages),
    number,
    status,
    version,
  };
}

/** A skill that is renamed at its source keeps its restrictions. Otherwise a rename would bypass them. */
async function newSkill({ bundle, sync }: Publication, { tx, namespace, publisher }: PublishContext) {
  const former = sync?.formerId ? await tx.skill.findUnique({ where: { id: sync.formerId } }) : null;
  return {
    id: `${namespace.name}/${bundle.slug}`,
    namespace: namespace.name,
    ownerId: former?.ownerGroup ? null : (former?.ownerId ?? publisher?.id ?? null),
    ownerGroup: former?.ownerGroup ?? null,
    runnerGroups: former?.runnerGroups ?? [],
    runnerEmails: former?.runnerEmails ?? [],
    runnerRoles: former?.runnerRoles ?? [],
    treatAsHighRisk: former?.treatAsHighRisk ?? false,
    approvalPolicy: former?.approvalPolicy ?? null,
    serverOnly: former?.serverOnly ?? false,
    addedTags: former?.addedTags ?? [],
    removedTags: former?.removedTags ?? [],
    minimumVersion: null,
    selfReview: false,
    plugin: bundle.plugin?.slug ?? null,
    sourceId: sync?.sourceId ?? null,
    sourcePath: sync?.path ?? null,
  };
}
