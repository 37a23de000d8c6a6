import { ChevronRight } from "lucide-react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { ScrollBox } from "@/components/ui/scroll-box";
import { parseArguments } from "@/lib/engine/model/agent-steps";
import type { StepView } from "@/lib/features/tryouts/shared/tryout-view";
import { stringifyJson } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";

type ToolStep = Extract<StepView, { kind: "tool" }>;

/** It is given no files, so none of its images is fetched. */
export function ModelText({ text }: { text: string }) {
  return <Markdown text={text} hrefOfFile={() => undefined} />;
}

/** What the model did before it answered. */
export function Steps({ steps, isActive }: { steps: StepView[]; isActive: boolean }) {
  const t = useT();
  if (steps.length === 0) return null;
  return (
    <ol aria-label={t("Steps")} className="divide-y rounded-lg border">
      {steps.map((step, at) => (
        <li key={at}>
          {step.kind === "text" ? (
            <div className="px-3.5 py-2">
              <ModelText text={step.text} />
            </div>
          ) : (
            <ToolCall step={step} isActive={isActive} />
          )}
        </li>
      ))}
    </ol>
  );
}

function ToolCall({ step, isActive }: { step: ToolStep; isActive: boolean }) {
  const t = useT();
  const { input, output, error, isTruncated, runId } = step;
  return (
    <details className="group">
      <summary className="flex cursor-pointer list-none items-start gap-2 px-3 py-2 hover:bg-hover">
        <ChevronRight aria-hidden className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
        <span className="min-w-0 flex-1">
          <span className="line-clamp-2 wrap-anywhere">{revealHidden(titleOf(step, t))}</span>
          {error && (
            <span className="line-clamp-3 text-xs wrap-anywhere text-bad">{revealHidden(error)}</span>
          )}
        </span>
        {isTruncated && <Badge tone="warn">{t("Truncated")}</Badge>}
        {output === null ? (
          <Badge tone={isActive ? "accent" : "neutral"}>{isActive ? t("Running") : t("Stopped")}</Badge>
        ) : (
          <Badge tone={error ? "bad" : "good"}>{error ? t("Failed") : t("Done")}</Badge>
        )}
      </summary>
      <div className="space-y-2 px-3.5 pt-1 pb-3">
        {!isInTitle(step) && <Payload label={t("Input")} text={indented(input)} />}
        {output !== null && <Payload label={t("What the model received")} text={output} />}
        {isTruncated && (
          <p className="text-xs text-muted">
            {t("The model receives at most {max, number} characters from one step.", {
              max: LIMITS.tryToolOutputLength,
            })}
          </p>
        )}
        {runId && (
          <Link href={`/runs/${runId}`} className="inline-block link">
            {t("View dry run")}
          </Link>
        )}
      </div>
    </details>
  );
}

function Payload({ label, text }: { label: string; text: string }) {
  return (
    <div className="space-y-1">
      <p className="text-xs text-muted">{label}</p>
      <ScrollBox className="max-h-72 wrap-anywhere whitespace-pre-wrap">{revealHidden(text)}</ScrollBox>
    </div>
  );
}

function titleOf({ tool, input }: ToolStep, t: T): string {
  const { path, script, args } = parseArguments(input) ?? {};
  if (tool === "read_file") return t("Read {path}", { path: typeof path === "string" ? path : "" });
  if (tool !== "run_skill") return t("Call {tool}", { tool });
  if (typeof script !== "string") return t("Run the skill");
  const words = Array.isArray(args) ? args.filter((word) => typeof word === "string") : [];
  return t("Run {name}", { name: [script, ...words].join(" ") });
}

/** Whether the title has all of the input, and is short enough to show it. */
function isInTitle({ tool, input }: ToolStep): boolean {
  const given = parseArguments(input);
  const shown =
    tool === "read_file" ? ["path"] : tool === "run_skill" && given?.script ? ["script", "args"] : [];
  return given !== null && input.length < 100 && Object.keys(given).every((name) => shown.includes(name));
}

function indented(text: string): string {
  const value = parseArguments(text);
  return value ? stringifyJson(value, 2) : text;
}
