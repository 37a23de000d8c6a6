import { useT } from "#use-t";
import { Findings } from "@/components/skill/findings";
import { SkillLink } from "@/components/skill/skill-link";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { List, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { DraftCheck } from "@/lib/features/authoring/drafts/check-draft";

import { hashOfPlace } from "./place";

interface Props {
  check: DraftCheck;
  isStale: boolean;
  onCheckByMeaning: () => void;
}

export function Checks({ check: { problem, report }, isStale, onCheckByMeaning }: Props) {
  const t = useT();
  return (
    <div aria-busy={isStale} className="space-y-6">
      {problem && (
        <Notice tone="warn" title={t("Not ready to publish")}>
          <p>{problem}</p>
        </Notice>
      )}
      {report && (
        <>
          <Section
            title={t("Routing")}
            aside={report.isByMeaning ? t("By words and meaning") : t("By words")}
          >
            {report.examples.length === 0 ? (
              <p className="text-muted">
                {t("Add example requests to see whether they would reach this skill.")}
              </p>
            ) : (
              <List>
                {report.examples.map(({ text, reaches }) => (
                  <li key={text} className="space-y-1 px-3 py-2 wrap-anywhere">
                    <p className="line-clamp-2">{revealHidden(text)}</p>
                    {reaches === report.skill ? (
                      <Badge tone="good">{t("Reaches this skill")}</Badge>
                    ) : (
                      <p className="text-xs text-warn">
                        {reaches
                          ? t.rich("Reaches {skill} instead", { skill: <SkillLink id={reaches} /> })
                          : t("Reaches no skill")}
                      </p>
                    )}
                  </li>
                ))}
              </List>
            )}
            {report.failure && <Notice tone="warn" title={report.failure} />}
            {report.hasEmbeddingModel && !report.isByMeaning && (
              <Button small pending={isStale} onClick={onCheckByMeaning}>
                {t("Check by meaning too")}
              </Button>
            )}
          </Section>
          <Section title={t("Similar skills")}>
            {report.neighbours.length === 0 && (
              <p className="text-muted">{t("No other skill is much like this one.")}</p>
            )}
            {report.neighbours.map(({ skill, likeness }) => (
              <p key={skill} className="flex justify-between gap-3 wrap-anywhere">
                <SkillLink id={skill} />
                <span className="shrink-0 text-muted tabular-nums">
                  {t("{likeness, number, percent} similar", { likeness })}
                </span>
              </p>
            ))}
          </Section>
          <Section title={t("Findings")}>
            {report.reviewReasons.length > 0 && (
              <Notice title={t("This draft will need a review")}>
                {report.reviewReasons.map((reason) => (
                  <p key={reason}>{reason}</p>
                ))}
              </Notice>
            )}
            {report.findings.length === 0 ? (
              <p className="text-muted">{t("No findings")}</p>
            ) : (
              <Findings
                findings={report.findings.map((finding) => ({ ...finding, acceptance: null }))}
                hrefOfFile={hashOfPlace}
              />
            )}
          </Section>
        </>
      )}
    </div>
  );
}
