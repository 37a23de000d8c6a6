import { getT, pageTitle } from "@/components/language/get-t";
import { FindingBadges } from "@/components/report/finding-badges";
import { FollowUpDialogs } from "@/components/report/follow-up-dialogs";
import { NEXT_STEPS } from "@/components/report/next-steps";
import { PeriodTable } from "@/components/report/period-table";
import { RemovalImpact } from "@/components/report/removal-impact";
import { VerdictBadge } from "@/components/report/verdict-badge";
import { SkillLink } from "@/components/skill/skill-link";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Empty, List, Page, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { getReport, type ReportPage } from "@/lib/features/insights/reports/get-report";
import { listReports } from "@/lib/features/insights/reports/list-reports";
import { describeCoverage } from "@/lib/features/insights/reports/shared/sentences";
import { RULES } from "@/lib/features/insights/reports/shared/verdicts";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { can } from "@/lib/platform/kernel/access";
import { formatPeriod } from "@/lib/platform/messages/format";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Skill audit"));

export default async function EntryPage({
  params,
}: {
  params: Promise<Record<"id" | "namespace" | "slug", string>>;
}) {
  const t = await getT();
  const [person, { id, namespace, slug }] = await Promise.all([currentPerson(), params]);
  const skill = `${namespace}/${slug}`;
  const [report, newest] = await Promise.all([
    load(getReport, { id, skill }),
    load(listReports, { limit: 2 }),
  ]);
  const [entry] = report.items;
  if (!entry) return <NotInReport skill={skill} report={report} />;
  const isLatest = newest.items.find(({ madeAt }) => madeAt)?.id === report.id;
  const isInLatest = isLatest || (await load(getReport, { id: "latest", skill })).items.length > 0;
  const names = { skill: <SkillLink id={skill} />, version: entry.version };
  const mayAct = isLatest && can(person, "skills.publish", namespace);
  return (
    <Page
      narrow
      title={entry.name}
      parent={{
        label: t("Skill audit, {period}", { period: formatPeriod(t, report) }),
        href: `/skill-audit/${report.id}`,
      }}
      badges={<VerdictBadge verdict={entry.verdict} was={entry.previous?.verdict} />}
      lead={
        <>
          {entry.owner
            ? t.rich("{skill} {version}, owned by {owner}.", { ...names, owner: entry.owner })
            : t.rich("{skill} {version}, no owner.", names)}{" "}
          {entry.reason}
        </>
      }
    >
      {!isLatest && (
        <Notice title={t("A newer report is available.")}>
          {isInLatest ? (
            <TextLink href={`/skill-audit/latest/${skill}`}>
              {t("Assign and snooze findings in the latest report.")}
            </TextLink>
          ) : (
            t(
              "The latest report doesn't include this skill, because the skill was archived or had no live version.",
            )
          )}
        </Notice>
      )}
      {entry.findings.length > 0 && (
        <Section title={t("Findings")}>
          <List>
            {entry.findings.map((finding) => {
              const { advice, label, section } = NEXT_STEPS[finding.rule];
              return (
                <li key={finding.rule} className="space-y-1.5 p-3 wrap-anywhere">
                  <h3 className="font-medium">
                    {t(RULES[finding.rule].title)} <FindingBadges finding={finding} />
                  </h3>
                  <p>
                    {revealHidden(finding.evidence)} <span className="text-muted">{t(advice)}</span>
                  </p>
                  {mayAct && (
                    <div className="flex flex-wrap gap-2 print:hidden">
                      <ButtonLink small href={skillPageUrl(skill, section)}>
                        {t(label)}
                      </ButtonLink>
                      {finding.rule === "overlaps" && (
                        <ButtonLink small href="/conflicts">
                          {t("Resolve conflict")}
                        </ButtonLink>
                      )}
                      <FollowUpDialogs skill={skill} finding={finding} readerEmail={person.email} />
                    </div>
                  )}
                </li>
              );
            })}
          </List>
        </Section>
      )}
      <Section title={t("Usage")} aside={t(describeCoverage(entry.coverage))}>
        <PeriodTable report={report} entry={entry} reader={person} />
        {entry.feedback && entry.feedback.answers > 0 && (
          <p className="text-muted">
            {t(
              "Version {version} helped {helpful, number} of {answers, plural, one {# person} other {# people}} who gave feedback.",
              { version: entry.version, ...entry.feedback },
            )}
          </p>
        )}
      </Section>
      <RemovalImpact entry={entry} />
    </Page>
  );
}

/** A skill that the reader can't see is not found, as anywhere else. */
async function NotInReport({ skill, report }: { skill: string; report: ReportPage }) {
  const t = await getT();
  const { name, archived } = await load(getSkill, { skill });
  return (
    <Page
      narrow
      title={name}
      parent={{
        label: t("Skill audit, {period}", { period: formatPeriod(t, report) }),
        href: `/skill-audit/${report.id}`,
      }}
    >
      <Empty
        title={t("This skill is not in this report")}
        action={<ButtonLink href={`/skills/${skill}`}>{t("View skill")}</ButtonLink>}
      >
        {archived
          ? t("The skill is archived. Its findings remain in earlier reports.")
          : t(
              "A report includes only skills that were published by the end of its period and were live when it was generated.",
            )}
      </Empty>
    </Page>
  );
}
