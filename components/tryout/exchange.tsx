import { useT } from "#use-t";
import { FileList } from "@/components/run/file-list";
import { revealHidden } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { TryoutMessageView } from "@/lib/features/tryouts/shared/tryout-view";

import { ModelText, Steps } from "./steps";

/** One prompt, and what the model did with it. */
export function Exchange({ message }: { message: TryoutMessageView }) {
  const t = useT();
  const { prompt, files, status, steps, answer, writtenFiles, reason, usage, createdAt, finishedAt } =
    message;
  return (
    <li className="space-y-3">
      {message.draftChanged && (
        <p className="text-center text-xs text-muted">
          {t("The draft has changed. The model uses the new text from here on.")}
        </p>
      )}
      <div className="space-y-2 rounded-lg bg-hover px-3.5 py-2.5">
        <h3 className="text-xs font-medium text-muted">{t("You")}</h3>
        <p className="wrap-anywhere whitespace-pre-wrap">{revealHidden(prompt)}</p>
        {files.length > 0 && <FileList files={files} />}
      </div>
      <Steps steps={steps} isActive={!finishedAt} />
      {answer && (
        <div className="space-y-1 px-3.5">
          <h3 className="text-xs font-medium text-muted">{t("Model's answer")}</h3>
          <ModelText text={answer} />
        </div>
      )}
      {writtenFiles.length > 0 && (
        <div className="space-y-1 px-3.5">
          <h3 className="text-xs font-medium text-muted">{t("Files that scripts wrote")}</h3>
          <FileList files={writtenFiles} />
        </div>
      )}
      {reason && <Notice tone={status === "failed" ? "bad" : "warn"} title={reason} />}
      {status === "cancelled" && (
        <p className="px-3.5 font-medium text-muted">{t("You stopped this answer.")}</p>
      )}
      {finishedAt && usage.inputTokens > 0 && (
        <p className="px-3.5 text-xs text-muted">
          {t("{input, number} input tokens · {output, number} output tokens · {seconds, number} s", {
            input: usage.inputTokens,
            output: usage.outputTokens,
            seconds: Math.max(1, Math.round((finishedAt.getTime() - createdAt.getTime()) / 1000)),
          })}
        </p>
      )}
    </li>
  );
}
