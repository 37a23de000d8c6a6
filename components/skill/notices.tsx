import type { ReactNode } from "react";

import { useT } from "#use-t";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { SkillLink } from "./skill-link";

/** Says that a skill is deprecated, archived or gone from its source. */
export function LifecycleNotice({
  skill: { deprecated, archived, goneUpstream, replacement, source },
}: {
  skill: SkillDetail;
}) {
  const t = useT();
  if (deprecated) {
    return (
      <Notice
        tone="warn"
        title={archived ? t("This skill is deprecated and archived.") : t("This skill is deprecated.")}
      >
        <p>
          {replacement
            ? t.rich("Calls are redirected to {skill}.", { skill: <SkillLink id={replacement.skill} /> })
            : t("Calls are redirected to a skill that you don't have access to.")}
        </p>
      </Notice>
    );
  }
  if (archived) return <Notice tone="warn" title={t("This skill is archived and can't run.")} />;
  if (!goneUpstream) return null;
  const renamedTo = source?.renamedTo;
  return (
    <Notice
      tone="warn"
      title={
        renamedTo ? t("This skill was renamed at its source.") : t("This skill was deleted at its source.")
      }
    >
      {renamedTo && <p>{t.rich("The new name is {skill}.", { skill: <SkillLink id={renamedTo} /> })}</p>}
      <p>{t("This copy keeps working until a publisher deprecates or archives it.")}</p>
    </Notice>
  );
}

/** Says why this version was stopped, or links to the live, canary or pending version. */
export function VersionNotice({ skill: { id, version, status, versions, canary } }: { skill: SkillDetail }) {
  const t = useT();
  if (status === "rejected" || status === "yanked" || status === "withdrawn") {
    const reason = versions.find((each) => each.version === version)?.reason;
    const titles = {
      rejected: t("Version {version} was rejected.", { version }),
      yanked: t("Version {version} was yanked.", { version }),
      withdrawn: t("Version {version} was withdrawn.", { version }),
    };
    return (
      <Notice tone="warn" title={titles[status]}>
        “{reason}”
      </Notice>
    );
  }
  const otherStatuses = status === "live" ? ["canary", "in_review"] : ["live"];
  const [other] = otherStatuses.flatMap((wanted) => versions.filter((each) => each.status === wanted));
  if (!other) return null;
  const isCanary = other.status === "canary";
  const href = isCanary
    ? skillPageUrl(id, "versions")
    : withQuery(`/skills/${id}`, { version: other.version });
  const values = {
    version: other.version,
    link: (text: ReactNode) => <TextLink href={href}>{text}</TextLink>,
  };
  const flag = isCanary && canary?.flag;
  return (
    <Notice tone={flag ? "warn" : "neutral"}>
      <p>
        {isCanary
          ? t.rich("<link>Version {version}</link> is a canary and receives {percent}% of runs and loads.", {
              ...values,
              percent: canary?.percent,
            })
          : other.status === "live"
            ? t.rich("<link>Version {version}</link> is the live version.", values)
            : t.rich("<link>Version {version}</link> is waiting for review.", values)}
      </p>
      {flag && <p>{t("The canary is performing worse than the live version.")}</p>}
    </Notice>
  );
}

export function UnavailableNotice({ skill: { unavailable, missingTools } }: { skill: SkillDetail }) {
  const t = useT();
  if (missingTools)
    return (
      <Notice tone="warn" title={t("Some of this skill's scripts may fail on this server.")}>
        <p>{missingTools}</p>
      </Notice>
    );
  return (
    unavailable && (
      <Notice tone="warn" title={t("This skill can't run on this server.")}>
        <p>{unavailable}</p>
      </Notice>
    )
  );
}
