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
import { formatCount } from "@/lib/platform/text/format";

export function RemovalImpact({ entry: { dependents, without } }: { entry: EntryView }) {
  const t = useT();
  const callers = describeCallers(dependents).map((sentence) => t(sentence));
  return (
    <>
      <Section title="What depends on it">
        <ul className="list-disc space-y-1 pl-5 wrap-anywhere">
          {dependents.skills.map(({ skill, as }) => (
            <li key={skill + as}>{t.rich(DEPENDS_AS[as].english, { skill: <SkillLink id={skill} /> })}</li>
          ))}
          {callers.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
          {dependents.skills.length + callers.length === 0 && (
            <li>No schedule or person, and no chain, fallback or redirect that you can see.</li>
          )}
        </ul>
        {dependents.users.length > 0 && (
          <Table
            rows={dependents.users}
            rowKey={(user) => String(dependents.users.indexOf(user))}
            columns={[
              {
                heading: "Used by",
                grows: true,
                cell: ({ email, token }) => (
                  <>
                    {email} {token && <span className="text-muted">through the token {token}</span>}
                  </>
                ),
              },
              { heading: "Uses", numeric: true, cell: ({ uses }) => formatCount(uses) },
            ]}
          />
        )}
      </Section>
      <Section title="Where its requests would go without it" aside="By their words alone">
        <p className="wrap-anywhere">{t(describeRerouting(without))}</p>
      </Section>
    </>
  );
}
