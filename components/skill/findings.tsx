import type { ReactNode } from "react";

import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { List } from "@/components/ui/layout";
import type { Severity } from "@/lib/engine/bundle/check/rules";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { groupBy } from "@/lib/platform/group-by";
import { type Message, phrase } from "@/lib/platform/messages/message";

import { AcceptFinding, type AcceptFindingProps } from "./accept-finding";
import { AddPackage, type PackageTarget } from "./add-package";

const TONES: Record<Severity, Tone> = { severe: "bad", warning: "warn", advice: "neutral" };

const SEVERITY_LABELS: Record<Severity, Message> = {
  severe: phrase("Severe"),
  warning: phrase("Warning"),
  advice: phrase("Advice"),
};

interface Props {
  findings: SkillDetail["findings"];
  hrefOfFile: (path: string, line: number | null) => string;
  /** Rendered beside each rule whose severity is advice. */
  muteButton?: (rule: string) => ReactNode;
  /** Set if the user may accept findings on this version. */
  accepting?: AcceptFindingProps;
  /** Set if the user may add packages to this version. */
  adding?: PackageTarget;
}

/** Lists findings by rule, with their location, message and fix. */
export function Findings({ findings, hrefOfFile, muteButton, accepting, adding }: Props) {
  const t = useT();
  return (
    <List>
      {[...groupBy(findings, ({ rule }) => rule).values()].map((group) => {
        const { rule, severity, title, fix } = group[0]!;
        return (
          <li key={rule} className="space-y-1.5 px-3 py-3 wrap-anywhere">
            <div className="flex flex-wrap items-center gap-2">
              <Badge tone={group.every(({ acceptance }) => acceptance) ? "neutral" : TONES[severity]}>
                {t(SEVERITY_LABELS[severity])}
              </Badge>
              <p className="font-medium">{title}</p>
              <span className="flex-1 font-mono text-xs whitespace-nowrap text-muted">{rule}</span>
              {severity === "advice" && muteButton?.(rule)}
            </div>
            {group.map(({ file, line, message, fingerprint, acceptance, missingImports }, index) => (
              <div key={index} className="flex flex-wrap items-start justify-end gap-x-3 gap-y-1">
                <div className="min-w-0 flex-1 basis-64 space-y-1">
                  <p>
                    {file.startsWith("../") ? (
                      <span className="mr-1 font-mono text-xs">{file}</span>
                    ) : (
                      // A plain link, because only a full navigation marks the line as the :target.
                      <a href={hrefOfFile(file, line)} className="mr-1 font-mono text-xs link">
                        {revealHidden(file)}
                        {line && `:${line}`}
                      </a>
                    )}{" "}
                    {revealHidden(message)}
                  </p>
                  {acceptance && <Acceptance {...acceptance} />}
                </div>
                {adding &&
                  missingImports?.map((missing) => (
                    <AddPackage key={missing.name} {...adding} missing={missing} />
                  ))}
                {accepting && fingerprint && (
                  <AcceptFinding {...accepting} fingerprint={fingerprint} isAccepted={acceptance !== null} />
                )}
              </div>
            ))}
            <p className="text-muted">{fix}</p>
          </li>
        );
      })}
    </List>
  );
}

function Acceptance({ reviewer, reason }: NonNullable<Props["findings"][number]["acceptance"]>) {
  const t = useT();
  const badge = (text: ReactNode) => <Badge tone="good">{text}</Badge>;
  return (
    <p className="text-muted">
      {reason
        ? t.rich("<badge>Accepted</badge> by {reviewer}: {reason}", { badge, reviewer, reason })
        : t.rich("<badge>Accepted</badge> by {reviewer}", { badge, reviewer })}
    </p>
  );
}
