import { clsx } from "clsx";
import type { ReactNode } from "react";

import { useT } from "#use-t";
import { Link } from "@/components/ui/link";
import { formatDuration } from "@/lib/platform/messages/format";
import { listOf } from "@/lib/platform/messages/message";

import { type LayoutStep, type Layout, layOutChain } from "./layout";

export interface GraphStep extends LayoutStep {
  skill: string;
  href: string;
  /** The card's third line: the step's status, or the conditions for running it. */
  note: ReactNode;
  optional: boolean;
  isCurrent?: boolean;
}

/** The width available to the graph on a phone. */
const PHONE_WIDTH = 330;

/** Shows the steps as a graph, or as a list if the graph is too wide for a phone or can't be laid out. */
export function ChainGraph({ steps }: { steps: GraphStep[] }) {
  const t = useT();
  const layout = layOutChain(steps);
  const fitsPhone = layout !== null && layout.width <= PHONE_WIDTH;
  return (
    <div className="overflow-auto rounded-lg border bg-panel p-3 sm:max-h-160">
      {layout && (
        <div className={clsx(!fitsPhone && "max-sm:hidden")}>
          <Drawing steps={steps} layout={layout} />
        </div>
      )}
      {!fitsPhone && (
        <ol aria-label={t("Steps")} className={clsx("space-y-2", layout && "sm:hidden")}>
          {steps.map((step) => (
            <li key={step.id}>
              <StepCard step={step} showsNeeds />
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}

function Drawing({ steps, layout: { width, height, edges, boxes } }: { steps: GraphStep[]; layout: Layout }) {
  const t = useT();
  const windows = new Map(
    steps.flatMap(({ group, windowSeconds }) => (group ? [[group, windowSeconds]] : [])),
  );
  return (
    <div className="relative mx-auto" style={{ width, height }}>
      <svg aria-hidden className="absolute inset-0 size-full fill-none stroke-muted/60" strokeWidth={1.25}>
        {edges.map((path) => (
          <path key={path} d={path} />
        ))}
      </svg>
      <ol aria-label={t("Steps")} className="h-full">
        {steps.map((step) => (
          <li key={step.id} className="absolute" style={boxes.get(step.id)}>
            <StepCard step={step} />
          </li>
        ))}
      </ol>
      {Array.from(windows, ([group, seconds]) => (
        <p
          key={group}
          className="absolute truncate rounded-full border border-edge bg-hover px-2 text-center text-xs leading-5.5"
          style={boxes.get(group)}
        >
          {group} ·{" "}
          {seconds
            ? t("waits up to {duration}", { duration: formatDuration(t, seconds * 1000) })
            : t("waits for all")}
        </p>
      ))}
    </div>
  );
}

function StepCard({ step, showsNeeds }: { step: GraphStep; showsNeeds?: boolean }) {
  const t = useT();
  const { id, skill, href, note, needs, group, optional, isCurrent } = step;
  const place = [
    group && t("in {group}", { group }),
    needs.length > 0 && t("after {steps}", { steps: listOf(needs) }),
  ].filter(Boolean);
  return (
    <Link
      href={href}
      scroll={isCurrent === undefined}
      title={`${id}: ${skill}`}
      aria-current={isCurrent ? "step" : undefined}
      className={clsx(
        "flex flex-col justify-center rounded-md border border-edge bg-page px-2.5 text-xs hover:border-muted aria-[current]:border-accent aria-[current]:ring-1 aria-[current]:ring-accent",
        showsNeeds ? "py-2" : "h-full",
        optional && "border-dashed",
      )}
    >
      <span className="truncate text-muted">
        <span className="mr-1 text-sm font-medium text-ink">{id}</span>{" "}
        <span className={clsx(!showsNeeds && "sr-only")}>{place.join(" · ")}</span>
      </span>{" "}
      <span className="truncate text-muted">{skill}</span>{" "}
      <span className="mt-0.5 flex items-center gap-1.5 overflow-hidden whitespace-nowrap text-muted">
        {note}
      </span>
    </Link>
  );
}
