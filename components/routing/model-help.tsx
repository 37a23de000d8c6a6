"use client";

import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormProblem } from "@/components/ui/field";
import { revealHidden } from "@/components/ui/format";
import { List, Section } from "@/components/ui/layout";
import { useAction } from "@/components/ui/use-action";
import type { Suggestions } from "@/lib/features/routing/wording/suggest-wording";
import {
  checkDescriptionAction,
  setDescriptionAction,
  suggestWordingAction,
} from "@/lib/surfaces/web/actions";

import { describePublished, ImpactSummary } from "./impact-summary";
import { KeepMenu } from "./keep-menu";

interface Props {
  skill: string;
  /** A synced skill's description is changed at its source. */
  isSynced: boolean;
}

function ModelWritten() {
  const t = useT();
  return <Badge tone="accent">{t("Model-written")}</Badge>;
}

export function ModelHelp({ skill, isSynced }: Props) {
  const t = useT();
  const checking = useAction(checkDescriptionAction);
  const suggesting = useAction(suggestWordingAction);
  const [checkUp, suggestions] = [checking.result, suggesting.result];
  return (
    <Section title={t("Model suggestions")}>
      <div className="flex flex-wrap gap-2">
        <Button pending={checking.pending} onClick={() => checking.call({ skill })}>
          {t("Check description")}
        </Button>
        <Button pending={suggesting.pending} onClick={() => suggesting.call({ skill })}>
          {t("Suggest improvements")}
        </Button>
      </div>
      <FormProblem problem={checking.problem ?? suggesting.problem} />
      {checkUp && (
        <List>
          <li className="space-y-1 px-3 py-2.5 wrap-anywhere">
            <p className="font-medium">
              {t("When the model would use this skill, based only on its description")} <ModelWritten />
            </p>
            <p>{revealHidden(checkUp.when)}</p>
            <p className="text-xs text-muted">
              {checkUp.requests.map((request) => `“${revealHidden(request)}”`).join(" ")}
            </p>
          </li>
          {checkUp.examples.map(({ text, isForeseen }) => (
            <li key={text} className="flex items-start gap-3 px-3 py-2.5">
              <p className="min-w-0 flex-1 wrap-anywhere">“{revealHidden(text)}”</p>
              <Badge tone={isForeseen ? "good" : "warn"}>
                {isForeseen ? t("Covered by description") : t("Not covered")}
              </Badge>
            </li>
          ))}
        </List>
      )}
      {suggestions && (
        <List>
          <li className="space-y-2 px-3 py-2.5 wrap-anywhere">
            <p>
              {revealHidden(suggestions.description.text)} <ModelWritten />
            </p>
            <ImpactSummary impact={suggestions.description.trial} />
            {!isSynced ? (
              <PublishDescription
                key={suggestions.description.text}
                skill={skill}
                suggestions={suggestions}
              />
            ) : (
              <p className="text-xs text-muted">
                {t("This skill is synced. Change its description at its source.")}
              </p>
            )}
          </li>
          {suggestions.examples.map(({ text, trial }) => (
            <li key={text} className="space-y-2 px-3 py-2.5 wrap-anywhere">
              <p>
                “{revealHidden(text)}” <ModelWritten />
              </p>
              <ImpactSummary impact={trial} />
              <KeepMenu modelWritten skill={skill} text={text} />
            </li>
          ))}
        </List>
      )}
    </Section>
  );
}

function PublishDescription({
  skill,
  suggestions: { version, description },
}: {
  skill: string;
  suggestions: Suggestions;
}) {
  const t = useT();
  const { call, pending, problem, result } = useAction(setDescriptionAction);
  if (result) return <output className="text-xs text-good">{t(describePublished(result))}</output>;
  return (
    <>
      <FormProblem problem={problem} />
      <Button
        small
        pending={pending}
        onClick={() => call({ skill, version, description: description.text, modelWritten: true })}
      >
        {t("Publish with this description")}
      </Button>
    </>
  );
}
