import { uniq } from "es-toolkit";

import { type Finding, isSevere } from "@/lib/engine/bundle/check/finding";
import { RULES } from "@/lib/engine/bundle/check/rules";
import type { Risk } from "@/lib/engine/bundle/manifest/risk";
import { Refusal } from "@/lib/platform/errors/errors";
import { permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { StoredSkill, StoredVersion } from "../shared/versions";
import type { Accepted } from "./acceptances";

type Reviewable = Pick<StoredVersion, "publisherId" | "tokenMakerId" | "authorEmails"> & {
  skill: Pick<StoredSkill, "namespace" | "selfReview" | "scope">;
};

/** The reasons why a version needs review, one sentence each. Empty if it needs none. */
export function reviewReasons(
  risk: Risk,
  findings: Accepted<Pick<Finding, "rule">>[],
  namespace: { reviewAll: boolean },
): Message[] {
  const severe = findings.filter((each) => isSevere(each) && !each.acceptance);
  return [
    ...(risk === "low"
      ? []
      : [
          msg(
            "review_risk",
            "{risk, select, high {This version is high risk.} other {This version is medium risk.}}",
            { risk },
          ),
        ]),
    ...uniq(severe.map(({ rule }) => rule)).map((rule) =>
      msg("review_severe_finding", "{finding}.", { finding: RULES[rule].title }),
    ),
    ...(namespace.reviewAll
      ? [msg("review_all_versions", "This namespace requires a review of every version.")]
      : []),
  ];
}

export function isAuthor(person: Person, { publisherId, tokenMakerId, authorEmails }: Reviewable): boolean {
  return publisherId === person.id || tokenMakerId === person.id || authorEmails.includes(person.email);
}

/** Why this person may not review this version; null if they may. */
export function reviewObstacle(person: Person, version: Reviewable): Refusal | null {
  const { skill } = version;
  const isBarred = isAuthor(person, version) && !skill.selfReview && !skill.scope.selfReview;
  return (
    permissionObstacle(person, "versions.review", skill.namespace) ??
    (isBarred ? new Refusal("forbidden", describeAuthorship(person, version)) : null)
  );
}

function describeAuthorship({ id }: Person, { publisherId, tokenMakerId }: Reviewable): Message {
  if (id === publisherId)
    return msg("review_own_version", "You published this version, so someone else must review it.");
  return id === tokenMakerId
    ? msg(
        "review_own_token",
        "You created the token that published this version, so someone else must review it.",
      )
    : msg("review_own_changes", "You wrote part of this version, so someone else must review it.");
}
