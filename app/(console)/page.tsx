import { cookies } from "next/headers";

import { getT, pageTitle } from "@/components/language/get-t";
import { FirstSteps } from "@/components/overview/first-steps";
import { ProposalRow } from "@/components/proposal/proposal-row";
import { ApprovalRow, ReviewRow, WaitingRow } from "@/components/run/waiting-list";
import { Badge } from "@/components/ui/badge";
import { firstStepsCookie, STEPS_HIDDEN } from "@/components/ui/cookies";
import { Empty, List, Page, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { runScope } from "@/components/usage/runs-link";
import { UsageSummary } from "@/components/usage/usage-summary";
import { getChecklist } from "@/lib/features/insights/get-checklist";
import { getUsage } from "@/lib/features/insights/usage/get-usage";
import { listFailingSkills } from "@/lib/features/insights/usage/list-failing-skills";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { summarizeConflicts } from "@/lib/features/routing/conflicts/summarize-conflicts";
import { getRoutingStatus } from "@/lib/features/routing/local-model/get-routing-status";
import { can } from "@/lib/platform/kernel/access";
import { formatRate } from "@/lib/platform/messages/format";
import { msg, phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { loadPendingDecisions } from "@/lib/surfaces/web/pending-decisions";

export const generateMetadata = pageTitle(phrase("Overview"));

export default async function OverviewPage() {
  const t = await getT();
  const person = await currentPerson();
  const savedFlags = (await cookies()).get(firstStepsCookie(person.id))?.value;
  const showsSteps = can(person, "people.manage", null) && !savedFlags?.split("|").includes(STEPS_HIDDEN);
  const [setup, { toDecide, toReview, toAccept, total: waiting }, usage, { items: failing }, conflicts] =
    await Promise.all([
      showsSteps && Promise.all([load(getChecklist, {}), load(getRoutingStatus, {})]),
      loadPendingDecisions(),
      load(getUsage, {}),
      load(listFailingSkills, {}),
      load(summarizeConflicts, {}),
    ]);
  // The checklist moves below the pending approvals when there are any.
  const firstSteps = setup && (
    <FirstSteps
      checklist={setup[0]}
      routing={setup[1]}
      person={{ id: person.id, email: person.email }}
      savedFlags={savedFlags}
    />
  );

  return (
    <Page title={t("Overview")}>
      {waiting === 0 && firstSteps}
      <div className="grid grid-cols-1 gap-6 lg:grid-cols-2">
        <Section
          title={t("Pending approvals")}
          aside={
            waiting > 0 && (
              <TextLink href="/approvals">{t("View all {count, number}", { count: waiting })}</TextLink>
            )
          }
        >
          {waiting === 0 ? (
            <Empty title={t("No pending approvals")}>
              {t("Runs to approve, versions to review and proposals for your skills appear here.")}
            </Empty>
          ) : (
            <List>
              {toDecide.map((approval) => (
                <ApprovalRow key={approval.id} approval={approval} />
              ))}
              {toReview.map((review) => (
                <ReviewRow key={`${review.skill}@${review.version}`} review={review} />
              ))}
              {toAccept.map((proposal) => (
                <ProposalRow key={proposal.id} proposal={proposal} />
              ))}
            </List>
          )}
        </Section>
        <Section
          title={t("Needs attention")}
          aside={
            conflicts.total > 0 && (
              <TextLink href="/conflicts">
                {t("{count, plural, one {# conflict} other {# conflicts}}", { count: conflicts.total })}
              </TextLink>
            )
          }
        >
          {failing.length + conflicts.total === 0 ? (
            <Empty
              title={conflicts.isUnknown ? t("No failing skills") : t("No failing skills or conflicts")}
            />
          ) : (
            <List>
              {failing.map(({ skill, calls, successRate }) => (
                <WaitingRow
                  key={skill}
                  href={skillPageUrl(skill, "usage")}
                  title={skill}
                  badge={<Badge tone="bad">{t(msg("skill_failing_badge", "Failing"))}</Badge>}
                >
                  {t("{rate} of {calls, plural, one {# call} other {# calls}} succeeded in the last 7 days", {
                    rate: formatRate(t, successRate),
                    calls,
                  })}
                </WaitingRow>
              ))}
              {conflicts.items.map(({ skills, score }) => (
                <WaitingRow
                  key={skills.join()}
                  href="/conflicts"
                  title={t("{first} and {second}", { first: skills[0]!, second: skills[1]! })}
                  badge={<Badge tone="warn">{t("Conflict")}</Badge>}
                >
                  {t("{score} similar", { score: formatRate(t, Math.round(score * 100) / 100) })}
                </WaitingRow>
              ))}
            </List>
          )}
        </Section>
      </div>
      {waiting > 0 && firstSteps}
      <Section title={t("Last 30 days")} aside={<TextLink href="/usage">{t("View all metrics")}</TextLink>}>
        <UsageSummary usage={usage} runs={runScope(person, usage)} />
      </Section>
    </Page>
  );
}
