import { getT } from "@/components/language/get-t";
import { FlagNotices } from "@/components/routing/flag-notices";
import { AddRequestDialog } from "@/components/routing/keep-dialogs";
import { ModelHelp } from "@/components/routing/model-help";
import { SkillLink } from "@/components/skill/skill-link";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { List, Section, WithAside } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { getSkillRouting } from "@/lib/features/routing/get-skill-routing";
import { can } from "@/lib/platform/kernel/access";
import { formatRate } from "@/lib/platform/messages/format";
import { dropRequestAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export async function RoutingSection({ skill: { id: skill, namespace, source } }: { skill: SkillDetail }) {
  const t = await getT();
  const person = await currentPerson();
  const { examples, cases, learned, neighbours, flags, isOffered, userOnly, hasModel } = await load(
    getSkillRouting,
    {
      skill,
    },
  );
  const mayPublish = can(person, "skills.publish", namespace);
  const addButton = (isCase: boolean) => mayPublish && <AddRequestDialog skill={skill} isCase={isCase} />;
  const rowActions = ({ kept, modelWritten }: { kept: number | null; modelWritten: boolean }) => (
    <>
      {modelWritten && <Badge tone="accent">{t("Model-written")}</Badge>}
      {mayPublish && kept && (
        <ActionButton small variant="quiet" action={dropRequestAction} input={{ skill, number: kept }}>
          {t("Remove")}
        </ActionButton>
      )}
    </>
  );
  const aside = (
    <Section title={t("Similar skills")}>
      {neighbours.length === 0 && <p className="text-muted">{t("No similar skills.")}</p>}
      {neighbours.map((neighbour) => (
        <p key={neighbour.skill} className="flex justify-between gap-3 wrap-anywhere">
          <SkillLink id={neighbour.skill} />
          <span className="whitespace-nowrap text-muted tabular-nums">
            {formatRate(t, neighbour.likeness)}
          </span>
        </p>
      ))}
      {neighbours.length > 0 && (
        <p className="text-xs text-muted">
          {t("How similar each skill is to this one, by the score that conflicts have.")}
        </p>
      )}
    </Section>
  );

  return (
    <WithAside aside={aside}>
      {userOnly && (
        <Notice title={t("This skill is hidden from models.")}>
          {t(
            "The author disabled model invocation, so agents use this skill only when a user asks for it by name.",
          )}
        </Notice>
      )}
      <FlagNotices flags={flags} />
      <Section title={t("Golden cases")} aside={addButton(true)}>
        {cases.length === 0 ? (
          <p className="text-muted">
            {t(
              "No golden cases yet. Add requests that should or shouldn't match this skill, and its owner will be notified if a change breaks them.",
            )}
          </p>
        ) : (
          <List>
            {cases.map(({ query, shouldTrigger, passed, reached, ...origin }) => (
              <li key={query} className="flex items-center gap-3 px-3 py-2">
                <div className="min-w-0 flex-1 wrap-anywhere">
                  <p className="line-clamp-3">“{revealHidden(query)}”</p>
                  <p className="text-xs text-muted">
                    {shouldTrigger ? t("Should match this skill") : t("Should not match this skill")}
                    {passed === false &&
                      ` · ${reached ? t("Matched: {skill}", { skill: reached }) : t("No match")}`}
                  </p>
                </div>
                {rowActions(origin)}
                {passed === null ? (
                  <Badge>{isOffered ? t("Queued") : t("Not tested")}</Badge>
                ) : (
                  <Badge tone={passed ? "good" : "bad"}>{passed ? t("Passed") : t("Failed")}</Badge>
                )}
              </li>
            ))}
          </List>
        )}
      </Section>
      <Section title={t("Example requests")} aside={addButton(false)}>
        {examples.length === 0 ? (
          <p className="text-muted">
            {t(
              "No example requests yet. Adding a few in your users' own words is the best way to improve routing.",
            )}
          </p>
        ) : (
          <List>
            {examples.map(({ text, ...origin }) => (
              <li key={text} className="flex items-center gap-3 px-3 py-2">
                <p className="line-clamp-3 min-w-0 flex-1 wrap-anywhere">“{revealHidden(text)}”</p>
                {rowActions(origin)}
              </li>
            ))}
          </List>
        )}
        {learned > 0 && (
          <p className="text-xs text-muted">
            {t(
              "Routing has also learned from {count, plural, one {# real request} other {# real requests}} that led to a successful run.",
              { count: learned },
            )}
          </p>
        )}
      </Section>
      {mayPublish && hasModel && <ModelHelp skill={skill} isSynced={source !== null} />}
      {cases.length > 0 && <LiveRefresh seconds={3} />}
    </WithAside>
  );
}
