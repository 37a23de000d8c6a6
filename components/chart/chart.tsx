"use client";

// Plain HTML and SVG that the server renders and CSS sizes. Script adds only the values on hover and focus.

import { clamp } from "es-toolkit";
import { type PointerEvent, useState } from "react";

import { useT } from "#use-t";
import { NO_DATA } from "@/lib/platform/messages/format";
import { listOf, phrase } from "@/lib/platform/messages/message";

import { GridLines, PointAxis, ValueAxis } from "./axes";
import { Bars, Lines, type Series, stackedValue } from "./marks";
import { centreOf, valueTicks } from "./scale";

interface Props {
  title: string;
  kind: "bars" | "lines" | "steps";
  /** One for each point, such as its date. Node and the browser may punctuate these differently. */
  labels: string[];
  series: Series[];
  format: (value: number) => string;
  /** Evenly spaced from zero. By default, round numbers that cover the data. */
  ticks?: number[];
}

export function Chart({ title, kind, labels, series, format, ...given }: Props) {
  const t = useT();
  const [chosen, setChosen] = useState<number | null>(null);
  const last = labels.length - 1;
  const current = Math.min(chosen ?? last, last);
  const plotted =
    kind === "bars"
      ? labels.map((_, index) => stackedValue(series, index))
      : series.flatMap(({ values }) => values.map((value) => value ?? 0));
  const ticks = given.ticks ?? valueTicks(Math.max(0, ...plotted));
  const top = ticks.at(-1)!;
  const readings = series.map(({ name, color, values }) => {
    const value = values[current] ?? null;
    return { name, color, value: value === null ? NO_DATA : format(value) };
  });

  function choosePoint({ currentTarget, clientX }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    setChosen(clamp(Math.floor(((clientX - left) / width) * labels.length), 0, last));
  }

  return (
    <figure className="min-w-0 break-inside-avoid rounded-lg border p-3 [print-color-adjust:exact]">
      <figcaption className="mb-5 flex flex-wrap items-center gap-x-3 text-xs text-muted">
        <span className="mr-auto text-sm font-medium text-ink">{title}</span>
        {series.map(({ name, color }) => (
          <SeriesName key={name} name={name} color={color} />
        ))}
      </figcaption>
      <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-2 text-[11px] whitespace-nowrap text-muted">
        <ValueAxis labels={ticks.map((tick) => format(tick))} />
        <div
          className="relative h-36 touch-pan-y touch-pinch-zoom outline-offset-4 outline-accent has-focus-visible:outline-2"
          onPointerDown={choosePoint}
          onPointerMove={choosePoint}
          // A finger leaves as soon as it is lifted, and its values should stay.
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setChosen(null)}
          onPointerCancel={() => setChosen(null)}
        >
          <div aria-hidden className="forced-color-adjust-none">
            <GridLines count={ticks.length} />
            {kind === "bars" ? (
              <Bars series={series} top={top} />
            ) : (
              <Lines series={series} top={top} isStepped={kind === "steps"} />
            )}
            {chosen !== null && (
              <Tooltip label={labels[current]!} readings={readings} at={centreOf(current, labels.length)} />
            )}
          </div>
          {/* A slider lets the keyboard and screen readers step through the points. */}
          <input
            type="range"
            className="sr-only"
            aria-label={title}
            aria-valuetext={t("{label}: {values}", {
              label: labels[current]!,
              values: listOf(readings.map(({ name, value }) => phrase("{name}: {value}", { name, value }))),
            })}
            max={last}
            value={current}
            onChange={({ target }) => setChosen(target.valueAsNumber)}
            onFocus={() => setChosen(current)}
            onBlur={() => setChosen(null)}
            suppressHydrationWarning
          />
        </div>
        <PointAxis labels={labels} />
      </div>
    </figure>
  );
}

function SeriesName({ name, color }: Pick<Series, "name" | "color">) {
  return (
    <span className="flex items-center gap-1.5">
      <span className="size-2 rounded-xs" style={{ background: color }} />
      {name}
    </span>
  );
}

interface TooltipProps {
  label: string;
  readings: { name: string; color: string; value: string }[];
  /** From the left, in percent. */
  at: number;
}

/** Sits beside its point, on the side that has more room. */
function Tooltip({ label, readings, at }: TooltipProps) {
  return (
    <>
      <span className="absolute inset-y-0 border-l border-muted" style={{ left: `${at}%` }} />
      <div
        data-testid="chart-values"
        className="absolute top-1 space-y-0.5 rounded-lg border border-edge bg-page px-2.5 py-1.5 text-xs shadow-sm"
        style={at > 50 ? { right: `calc(${100 - at}% + 0.5rem)` } : { left: `calc(${at}% + 0.5rem)` }}
      >
        <p className="font-medium text-ink">{label}</p>
        {readings.map(({ value, ...series }) => (
          <p key={series.name} className="flex justify-between gap-3">
            <SeriesName {...series} />
            <span className="text-ink tabular-nums">{value}</span>
          </p>
        ))}
      </div>
    </>
  );
}
