import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { SkillLink } from "./skill-link";

/** Says that a skill is deprecated, archived or gone from its source. */
export function LifecycleNotice({
  skill: { deprecated, archived, goneUpstream, replacement, source },
}: {
  skill: SkillDetail;
}) {
  if (deprecated) {
    return (
      <Notice tone="warn" title={`This skill is deprecated${archived ? " and archived" : ""}.`}>
        <p>
          Its calls go to {replacement ? <SkillLink id={replacement.skill} /> : "a skill that you can't see"}.
        </p>
      </Notice>
    );
  }
  if (archived) return <Notice tone="warn" title="This skill is archived, and doesn't run." />;
  if (!goneUpstream) return null;
  return (
    <Notice tone="warn" title={`This skill was ${source?.renamedTo ? "renamed" : "deleted"} at its source.`}>
      <p>
        {source?.renamedTo && (
          <>
            There it is now <SkillLink id={source.renamedTo} />.{" "}
          </>
        )}
        Here it works as before, until a publisher deprecates or archives it.
      </p>
    </Notice>
  );
}

/** Says why this version was stopped, or links to the live, canary or pending version. */
export function VersionNotice({ skill: { id, version, status, versions, canary } }: { skill: SkillDetail }) {
  if (status === "rejected" || status === "yanked" || status === "withdrawn") {
    const reason = versions.find((each) => each.version === version)?.reason;
    return (
      <Notice tone="warn" title={`Version ${version} was ${status}.`}>
        “{reason}”
      </Notice>
    );
  }
  const otherStatuses = status === "live" ? ["canary", "in_review"] : ["live"];
  const [other] = otherStatuses.flatMap((wanted) => versions.filter((each) => each.status === wanted));
  if (!other) return null;
  const isCanary = other.status === "canary";
  const phrase = isCanary
    ? `takes ${canary?.percent}% of runs and loads as a canary.`
    : other.status === "live"
      ? "is the live one."
      : "waits for review.";
  const flag = isCanary && canary?.flag;
  return (
    <Notice tone={flag ? "warn" : "neutral"}>
      <p>
        <TextLink
          href={withQuery(`/skills/${id}`, isCanary ? { tab: "versions" } : { version: other.version })}
        >
          Version {other.version}
        </TextLink>{" "}
        {phrase} {flag && "It was flagged as doing worse."}
      </p>
    </Notice>
  );
}

export function UnavailableNotice({ skill: { unavailable, missingTools } }: { skill: SkillDetail }) {
  if (missingTools)
    return (
      <Notice tone="warn" title="Some of this skill's scripts may fail here.">
        <p>{missingTools}</p>
      </Notice>
    );
  return (
    unavailable && (
      <Notice tone="warn" title="This skill is unavailable to run here.">
        <p>{unavailable}</p>
      </Notice>
    )
  );
}
