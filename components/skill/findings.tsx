import type { ReactNode } from "react";

import { Badge, type Tone } from "@/components/ui/badge";
import { capitalize, revealHidden } from "@/components/ui/format";
import { List } from "@/components/ui/layout";
import { groupBy } from "@/lib/base/groups";
import type { Finding, Severity } from "@/lib/bundle/check/rules";

const TONES: Record<Severity, Tone> = { severe: "bad", warning: "warn", advice: "neutral" };

interface Props {
  findings: Finding[];
  hrefOfFile: (path: string, line: number | null) => string;
  /** Drawn beside each rule that gives advice. */
  muteButton?: (rule: string) => ReactNode;
}

/** Grouped by rule, each with where, why, and how to fix it. */
export function Findings({ findings, hrefOfFile, muteButton }: Props) {
  return (
    <List>
      {[...groupBy(findings, ({ rule }) => rule).values()].map((group) => {
        const { rule, severity, title, fix } = group[0]!;
        return (
          <li key={rule} className="space-y-1.5 px-3 py-3 wrap-anywhere">
            <div className="flex flex-wrap items-center gap-2">
              <Badge tone={TONES[severity]}>{capitalize(severity)}</Badge>
              <p className="font-medium">{title}</p>
              <span className="flex-1 font-mono text-xs whitespace-nowrap text-muted">{rule}</span>
              {severity === "advice" && muteButton?.(rule)}
            </div>
            {group.map(({ file, line, message }, index) => (
              <p key={index}>
                {file.startsWith("../") ? (
                  <span className="mr-1 font-mono text-xs">{file}</span>
                ) : (
                  // A whole navigation, since only that marks the line as the :target.
                  <a href={hrefOfFile(file, line)} className="mr-1 font-mono text-xs link">
                    {revealHidden(file)}
                    {line && `:${line}`}
                  </a>
                )}{" "}
                {revealHidden(message)}
              </p>
            ))}
            <p className="text-muted">{fix}</p>
          </li>
        );
      })}
    </List>
  );
}
