import { clsx } from "clsx";

import { centreOf, labelledPoints } from "./scale";

/** Each row has no height, so that its label is centred on its grid line. */
export function ValueAxis({ labels }: { labels: string[] }) {
  return (
    <div aria-hidden className="flex flex-col-reverse items-end justify-between">
      {labels.map((label, index) => (
        <span key={index} className="flex h-0 items-center">
          {label}
        </span>
      ))}
    </div>
  );
}

export function GridLines({ count }: { count: number }) {
  return (
    <div className="absolute inset-0 flex flex-col justify-between *:border-t">
      {Array.from({ length: count }, (_, index) => (
        <span key={index} />
      ))}
    </div>
  );
}

/** A label with a time of day needs about twice the room of a date. */
const LONG_LABEL_LENGTH = 8;

/** A narrow chart leaves out some labels, by container queries, so that no script has to measure them. */
export function PointAxis({ labels }: { labels: string[] }) {
  const points = labelledPoints(labels.length);
  const isLong = points.some((index) => labels[index]!.length > LONG_LABEL_LENGTH);
  const width = isLong ? "5.5rem" : "3rem";
  const stepIfNarrow = isLong ? Math.min(3, points.length - 1) : points.length > 3 ? 2 : 1;
  return (
    <div aria-hidden className="@container relative col-start-2 h-4">
      {points.map((index, place) => (
        <span
          key={index}
          className={clsx(
            "absolute flex justify-center",
            place % stepIfNarrow > 0 && (isLong ? "@max-3xl:hidden" : "@max-md:hidden"),
          )}
          // The last label may reach into the chart's padding, but no further.
          style={{
            width,
            left: `min(${centreOf(index, labels.length)}% - ${width} / 2, 100% + 0.75rem - ${width})`,
          }}
          suppressHydrationWarning
        >
          {labels[index]}
        </span>
      ))}
    </div>
  );
}
