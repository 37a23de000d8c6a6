import { useT } from "#use-t";
import { EffectList } from "@/components/effect/effect-list";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { viewDigestOf } from "@/lib/features/runs/shared/view-digest";

import { FileList } from "./file-list";
import { LiveRun } from "./live-run";
import { Payload } from "./payload";
import { refreshSecondsOf } from "./refresh-seconds";
import { RunEffects } from "./run-effects";

const MAX_SENTENCE_LENGTH = 300;

/** A run's result, artifacts, effects, refused calls and log. Empty sections are left out. It keeps its page up to date. */
export function RunOutput({ run }: { run: RunView }) {
  const t = useT();
  const { id, result, refusedCalls, artifacts, log } = run;
  const mayChange = !isFinal(run.status) || run.steps.some(({ late, finishedAt }) => late && !finishedAt);
  const content = result?.content;
  const hasData = result !== null && (!content || !["null", "{}"].includes(JSON.stringify(result.data)));
  return (
    <>
      {result && (
        <Section title={t("Result")}>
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
        <Section title={t("Artifacts")}>
          <FileList files={artifacts} />
        </Section>
      )}
      <RunEffects run={run} />
      {refusedCalls.length > 0 && (
        <Section title={t("Refused calls")}>
          <EffectList
            items={refusedCalls.map(({ capability, targets, action, inPreview, reason }) => ({
              effect: { capability, targets, action },
              badge: <Badge tone="bad">{inPreview ? t("Refused in the preview") : t("Refused")}</Badge>,
              note: <p className="text-muted">{revealHidden(reason)}</p>,
            }))}
          />
        </Section>
      )}
      <LiveRun
        id={id}
        log={log}
        live={mayChange ? { digest: viewDigestOf(run), seconds: refreshSecondsOf(run) } : null}
      />
    </>
  );
}
