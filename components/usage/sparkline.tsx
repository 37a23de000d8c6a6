const HEIGHT = 18;
const STEP = 2.5;

/** Calls a day as small bars, and their sum. */
export function Sparkline({ daily }: { daily: number[] }) {
  const most = Math.max(1, ...daily);
  return (
    <span className="inline-flex items-end gap-2">
      <svg
        aria-hidden
        viewBox={`0 0 ${daily.length * STEP} ${HEIGHT}`}
        preserveAspectRatio="none"
        className="h-4.5 w-19"
      >
        {daily.map((calls, day) => {
          const height = calls === 0 ? 1 : Math.max(3, (calls / most) * HEIGHT);
          return (
            <rect
              key={day}
              x={day * STEP}
              y={HEIGHT - height}
              width={STEP - 0.7}
              height={height}
              className={calls ? "fill-accent" : "fill-edge"}
            />
          );
        })}
      </svg>
      <span className="min-w-7 leading-none">
        {daily.reduce((sum, calls) => sum + calls, 0).toLocaleString("en")}
      </span>
    </span>
  );
}
