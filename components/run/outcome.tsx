import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { List, Section } from "@/components/ui/layout";
import { ScrollBox } from "@/components/ui/scroll-box";
import type { RunView } from "@/lib/runs/run-view";

import { FileList } from "./file-list";
import { Payload } from "./payload";

const MAX_SENTENCE_LENGTH = 300;

/** What a run gave, did and printed. Each part is there only if it has something. */
export function Outcome({ run: { id, result, effects, artifacts, log } }: { run: RunView }) {
  const content = result?.content;
  const hasData = result !== null && (!content || !["null", "{}"].includes(JSON.stringify(result.data)));
  return (
    <>
      {result && (
        <Section title="Result">
          {content &&
            (content.length > MAX_SENTENCE_LENGTH || content.includes("\n") ? (
              <Payload value={content} runId={id} />
            ) : (
              <p className="wrap-anywhere">{revealHidden(content)}</p>
            ))}
          {hasData && <Payload value={result.data} runId={id} />}
        </Section>
      )}
      {artifacts.length > 0 && (
        <Section title="Artifacts">
          <FileList files={artifacts} />
        </Section>
      )}
      {effects.length > 0 && (
        <Section title="Effects">
          <List>
            {effects.map(({ capability, target, performed }, index) => (
              <li key={index} className="flex items-start gap-3 px-3 py-2.5">
                <p className="min-w-0 flex-1 wrap-anywhere">
                  <span className="font-mono text-xs">{capability}</span> to {target}
                </p>
                <Badge tone={performed ? "good" : "neutral"}>
                  {performed ? "Performed" : "Recorded only"}
                </Badge>
              </li>
            ))}
          </List>
        </Section>
      )}
      {log && (
        <Section title="Log">
          {/* Reversed, so that the box opens at the newest line and stays there as the log grows. */}
          <ScrollBox className="flex max-h-96 flex-col-reverse wrap-anywhere whitespace-pre-wrap">
            <span>{log}</span>
          </ScrollBox>
        </Section>
      )}
    </>
  );
}
