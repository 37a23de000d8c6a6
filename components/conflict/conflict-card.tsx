"use client";

import { useT } from "#use-t";
import { RiskBadge } from "@/components/skill/badges";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { formatRate } from "@/lib/platform/messages/format";
import { listOf, phrase } from "@/lib/platform/messages/message";

import type { Card, Marked } from "./card-data";
import { DismissButton, ResolveActions } from "./conflict-actions";

const TONES = { low: "neutral", medium: "warn", high: "bad" } as const;

const SEVERITY_LABELS = {
  low: phrase("Low severity"),
  medium: phrase("Medium severity"),
  high: phrase("High severity"),
};

interface Props {
  conflict: Card;
  /** Those of its two skills that the reader may change. */
  changeable: string[];
  isDismissed: boolean;
}

export function ConflictCard({ conflict, changeable, isDismissed }: Props) {
  const t = useT();
  const { score, severity, sides, skills } = conflict;
  const otherThan = (skill: string) => skills.find((each) => each !== skill)!;
  const percent = Math.round(score * 100);
  return (
    <li className="shared-wording overflow-hidden rounded-lg border">
      <p className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b bg-panel px-4 py-2 text-xs font-medium">
        <span className="tabular-nums">{t("{score} similar", { score: formatRate(t, percent / 100) })}</span>
        <span className="h-1.5 w-32 rounded-full bg-line max-sm:hidden">
          <span className="block h-full rounded-full bg-warn" style={{ width: `${percent}%` }} />
        </span>
        <Badge tone={TONES[severity]}>{t(SEVERITY_LABELS[severity])}</Badge>
        <span className="ml-auto">
          {changeable[0] && (
            <DismissButton skill={changeable[0]} other={otherThan(changeable[0])} isDismissed={isDismissed} />
          )}
        </span>
      </p>
      <div className="grid grid-cols-1 max-md:divide-y md:grid-cols-2 md:divide-x">
        {sides.map(({ skill, risk, name, description, triggers }, at) => (
          <div key={skill} className="space-y-2 p-4 wrap-anywhere">
            <div>
              <p className="flex flex-wrap items-center gap-2 font-medium">
                <span>
                  <Wording parts={name} />
                </span>
                {risk !== "low" && <RiskBadge risk={risk} />}
              </p>
              <Link href={`/skills/${skill}`} className="font-mono text-xs link">
                {skill}
              </Link>
            </div>
            <p className="leading-relaxed">
              <Wording parts={description} />
            </p>
            {triggers.map((trigger, index) => (
              <p key={index} className="text-xs text-muted">
                “<Wording parts={trigger} />”
              </p>
            ))}
            {changeable.includes(skill) && (
              <ResolveActions side={sides[at]!} other={otherThan(skill)} score={score} />
            )}
          </div>
        ))}
      </div>
      <Evidence conflict={conflict} />
    </li>
  );
}

function Wording({ parts }: { parts: Marked }) {
  return parts.map((text, index) => (index % 2 ? <mark key={index}>{text}</mark> : text));
}

const quote = (request: string) =>
  `“${revealHidden(request.length > 200 ? `${request.slice(0, 200)}…` : request)}”`;

function Evidence({
  conflict: {
    sameMeaning,
    sharedWords,
    sameName,
    sameExamples,
    misrouted,
    ambiguous,
    sameFiles,
    toldApartBy,
  },
}: {
  conflict: Card;
}) {
  const t = useT();
  const lines = [
    sameMeaning === "other_words" && t("The two skills describe much the same job in different words."),
    sameMeaning === "other_language" &&
      t("The two skills describe much the same job in different languages."),
    sharedWords.length > 0 &&
      t("Their instructions or examples also share these words: {words}.", {
        words: listOf(sharedWords.map(quote)),
      }),
    sameName && t("Both skills have the same name, in different namespaces."),
    sameExamples.length > 0 &&
      t("Both skills have these example requests: {requests}.", {
        requests: listOf(sameExamples.map(quote)),
      }),
    ...misrouted.map(({ request, of, reaches }) =>
      t("{request} should match {expected}, but matches {actual}.", {
        request: quote(request),
        expected: of,
        actual: reaches,
      }),
    ),
    ambiguous.length > 0 &&
      t("Real requests that matched both skills about equally: {requests}.", {
        requests: listOf(ambiguous.map(quote)),
      }),
    sameFiles.length > 0 && t("Identical or nearly identical files: {files}.", { files: listOf(sameFiles) }),
    toldApartBy.length > 0 &&
      t(
        "{count, plural, one {This conflict ranks lower because {skill} has a “not for” line that excludes the other skill's purpose.} other {This conflict ranks lower because each skill has a “not for” line that excludes the other's purpose.}}",
        { count: toldApartBy.length, skill: toldApartBy[0]! },
      ),
  ].filter((line) => line !== false);
  return (
    lines.length > 0 && (
      <ul className="list-disc space-y-1 border-t py-3 pr-4 pl-8 wrap-anywhere">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    )
  );
}
