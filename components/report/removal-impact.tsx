import { useT } from "#use-t";
import { SkillLink } from "@/components/skill/skill-link";
import { Section } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import type { EntryView } from "@/lib/features/insights/reports/shared/entry";
import {
  DEPENDS_AS,
  describeCallers,
  describeRerouting,
} from "@/lib/features/insights/reports/shared/sentences";
import { formatCount } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";

export function RemovalImpact({ entry: { dependents, without } }: { entry: EntryView }) {
  const t = useT();
  const callers = describeCallers(dependents).map((sentence) => t(sentence));
  return (
    <>
      <Section title={t("Dependents")}>
        <ul className="list-disc space-y-1 pl-5 wrap-anywhere">
          {dependents.skills.map(({ skill, as }) => (
            <li key={skill + as}>{t.rich(DEPENDS_AS[as].english, { skill: <SkillLink id={skill} /> })}</li>
          ))}
          {callers.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
          {dependents.skills.length + callers.length === 0 && (
            <li>
              {t(
                "No schedules or users depend on this skill, and no chains, fallbacks or redirects that you have access to.",
              )}
            </li>
          )}
        </ul>
        {dependents.users.length > 0 && (
          <Table
            rows={dependents.users}
            rowKey={(user) => String(dependents.users.indexOf(user))}
            columns={[
              {
                heading: t("Used by"),
                grows: true,
                cell: ({ email, token }) => (
                  <>
                    {email} {token && <span className="text-muted">{t("via token {token}", { token })}</span>}
                  </>
                ),
              },
              {
                heading: t(msg("use_count_heading", "Uses")),
                numeric: true,
                cell: ({ uses }) => formatCount(t, uses),
              },
            ]}
          />
        )}
      </Section>
      <Section title={t("Routing without this skill")}>
        <p className="wrap-anywhere">{t(describeRerouting(without))}</p>
      </Section>
    </>
  );
}
