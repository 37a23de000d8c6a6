import { useT } from "#use-t";
import { newSkillUrl } from "@/components/draft/new-skill-url";
import { statusLabel } from "@/components/run/status-badge";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Link, TextLink } from "@/components/ui/link";
import { LongText } from "@/components/ui/long-text";
import { Time } from "@/components/ui/time";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import type { RecordedRoute } from "@/lib/features/routing/list-routes";

import { KeepElsewhereDialog } from "./keep-dialogs";
import { KeepMenu } from "./keep-menu";
import { OutcomeBadge } from "./outcome-badge";
import { Score } from "./score";

const MAX_CANDIDATES = 3;

export function RouteRow({ route, publishable }: { route: RecordedRoute; publishable: string[] }) {
  const t = useT();
  const { request, outcome, at, candidates, chosen, runs } = route;
  // The skill that was run is the best sign of what was meant, even if it was no candidate.
  const skills = [
    ...new Set([
      ...chosen,
      ...candidates.slice(0, MAX_CANDIDATES).map(({ skill }) => skill),
      ...runs.map(({ skill }) => skill),
    ]),
  ];
  return (
    <li className="space-y-1 px-3 py-3 wrap-anywhere">
      <div className="flex items-start gap-3 pb-1">
        <div className="min-w-0 flex-1 font-medium">
          <LongText text={revealHidden(request)} />
        </div>
        <span className="text-xs leading-5 text-muted">
          <Time at={at} />
        </span>
        <OutcomeBadge outcome={outcome} />
      </div>
      {skills.map((skill) => {
        const run = runs.findLast((each) => each.skill === skill);
        const ran = run && t("Run: {status}", { status: statusLabel(run.status) });
        return (
          <div key={skill} className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs">
            <Score score={candidates.find((each) => each.skill === skill)?.score} />
            <span className="flex min-w-0 flex-1 flex-wrap gap-x-3">
              <Link href={`/skills/${skill}`} className="font-mono hover:underline">
                {skill}
              </Link>
              {chosen.includes(skill) && <span className="font-medium">{t("Selected")}</span>}
              {run?.id ? (
                <TextLink href={`/runs/${run.id}`}>{ran}</TextLink>
              ) : (
                ran && <span className="text-muted">{ran}</span>
              )}
            </span>
            {publishable.includes(namespaceOf(skill)) && <KeepMenu skill={skill} text={request} />}
          </div>
        );
      })}
      <div className="ml-10 flex flex-wrap gap-2 empty:hidden">
        {publishable.length > 0 && <KeepElsewhereDialog text={request} />}
        {outcome === "none" && (
          <ButtonLink small href={newSkillUrl([request])}>
            {t("Create skill")}
          </ButtonLink>
        )}
      </div>
    </li>
  );
}
