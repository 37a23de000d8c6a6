import Link from "next/link";

import { RiskBadge } from "@/components/skill/badges";
import type { ConflictView } from "@/lib/insights/list-conflicts";
import type { Segment } from "@/lib/matching/shared-wording";

export function ConflictCard({ conflict: { score, sides } }: { conflict: ConflictView }) {
  const percent = Math.round(score * 100);
  return (
    <li className="overflow-hidden rounded-lg border">
      <p className="flex items-center gap-3 border-b bg-panel px-4 py-2 text-xs font-medium">
        <span className="tabular-nums">{percent}% alike</span>
        <span className="h-1.5 w-32 rounded-full bg-line">
          <span className="block h-full rounded-full bg-warn" style={{ width: `${percent}%` }} />
        </span>
      </p>
      <div className="grid grid-cols-1 max-md:divide-y md:grid-cols-2 md:divide-x">
        {sides.map(({ skill, risk, name, description, triggers }) => (
          <div key={skill} className="space-y-2 p-4 wrap-anywhere">
            <div>
              <p className="flex flex-wrap items-center gap-2 font-medium">
                <span>
                  <Wording segments={name} />
                </span>
                {risk !== "low" && <RiskBadge risk={risk} />}
              </p>
              <Link href={`/skills/${skill}`} className="font-mono text-xs link">
                {skill}
              </Link>
            </div>
            <p className="leading-relaxed">
              <Wording segments={description} />
            </p>
            {triggers.map((trigger, index) => (
              <p key={index} className="text-xs text-muted">
                “<Wording segments={trigger} />”
              </p>
            ))}
          </div>
        ))}
      </div>
    </li>
  );
}

function Wording({ segments }: { segments: Segment[] }) {
  return segments.map(({ text, shared }, index) =>
    shared ? (
      <mark
        key={index}
        className="rounded-xs bg-warn-soft text-ink underline decoration-warn/60 underline-offset-3"
      >
        {text}
      </mark>
    ) : (
      text
    ),
  );
}
