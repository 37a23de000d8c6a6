import { useT } from "#use-t";
import { RiskBadge } from "@/components/skill/badges";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { TitleLink } from "@/components/ui/link";
import { ScrollBox } from "@/components/ui/scroll-box";
import type { RouteView } from "@/lib/features/routing/route-request";
import { stringifyJson } from "@/lib/platform/json/json";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { KeepMenu } from "./keep-menu";
import { Score } from "./score";

type Routed = RouteView & { request: string };

interface Props {
  candidate: RouteView["candidates"][number];
  routed: Routed;
  /** The namespaces in which the user may run and publish. */
  namespaces: Record<"run" | "publish", string[]>;
}

export function Candidate({ candidate, routed, namespaces }: Props) {
  const t = useT();
  const { skill, name, description, risk, score, reasons, runnable } = candidate;
  const step = routed.choices.findIndex((each) => each.skill === skill);
  const choice = routed.choices[step];
  const namespace = skill.split("/")[0]!;
  const input = choice?.arguments ? stringifyJson(choice.arguments) : undefined;
  return (
    <li className="flex gap-3 px-3 py-3">
      <Score score={score} />
      <div className="min-w-0 flex-1 space-y-1.5 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-2">
          <TitleLink href={`/skills/${skill}`}>{revealHidden(name)}</TitleLink>
          <span className="text-xs text-muted">{namespace}</span>
          {risk !== "low" && <RiskBadge risk={risk} />}
          {choice && (
            <Badge tone="good">
              {routed.choices.length > 1 ? t("Step {number}", { number: step + 1 }) : t("Selected")}
            </Badge>
          )}
          {choice?.request && (
            <span className="text-xs text-muted">{t("For “{request}”", { request: choice.request })}</span>
          )}
        </p>
        <p className="line-clamp-2 text-muted">{description}</p>
        <p>{reasons.join(" ")}</p>
        {choice?.arguments && (
          <ScrollBox className="max-h-48">{revealHidden(stringifyJson(choice.arguments, 2))}</ScrollBox>
        )}
        {choice?.argumentProblem && (
          <p className="text-xs text-warn">
            {t("Fix the input before running: {problem}", { problem: choice.argumentProblem })}
          </p>
        )}
        <div className="flex flex-wrap items-center gap-1.5 pt-1">
          {runnable && namespaces.run.includes(namespace) && (
            <ButtonLink
              small
              variant={choice ? "primary" : "secondary"}
              href={withQuery(`/skills/${skill}/run`, { input, route: routed.id })}
            >
              {t("Run or dry run")}
            </ButtonLink>
          )}
          {namespaces.publish.includes(namespace) && (
            <KeepMenu skill={skill} text={choice?.request ?? routed.request} />
          )}
        </div>
      </div>
    </li>
  );
}
