import { clsx } from "clsx";

import { useT } from "#use-t";
import { AmountReading } from "@/components/effect/value";
import { getT } from "@/components/language/get-t";
import { isAmountName } from "@/components/ui/amounts";
import { Code } from "@/components/ui/code";
import { revealHidden } from "@/components/ui/format";
import { ScrollBox } from "@/components/ui/scroll-box";
import { excerptAnyFields } from "@/lib/engine/thread/large-json";
import { type Excerpt, excerptOf } from "@/lib/platform/json/excerpt";
import type { Json, JsonObject } from "@/lib/platform/json/json";

interface Look {
  runId?: string;
  bare?: boolean;
}

/** Shows a run's value as text or JSON. A long value is truncated, with a link to the whole run. */
export function Payload({ value, ...look }: { value: Json } & Look) {
  return <ShownValue excerpt={excerptOf(value)} {...look} />;
}

function ShownValue({ excerpt: { kind, shown, hiddenLength }, runId, bare }: { excerpt: Excerpt } & Look) {
  const t = useT();
  const look = clsx(
    "max-h-96 wrap-anywhere whitespace-pre-wrap",
    bare && "rounded-none! border-0 scroll-hint p-0!",
  );
  return (
    <div className="space-y-1">
      {kind === "text" ? (
        <ScrollBox className={look}>{revealHidden(shown)}</ScrollBox>
      ) : (
        <Code text={shown} language="json" className={look} />
      )}
      {hiddenLength > 0 && (
        <p className="text-xs font-medium text-warn">
          {t("{count, plural, one {# more character is} other {# more characters are}} not shown here.", {
            count: hiddenLength,
          })}{" "}
          {runId && (
            <a className="link" href={`/api/v1/runs/${runId}`}>
              {t("View the full run as JSON")}
            </a>
          )}
        </p>
      )}
    </div>
  );
}

/** Shows each field separately, so that a message looks as it will to its recipient. */
export async function InputFields({ input, runId }: { input: JsonObject; runId?: string }) {
  const t = await getT();
  const fields = await excerptAnyFields(input);
  if (!Array.isArray(fields)) return <ShownValue excerpt={fields} runId={runId} />;
  if (fields.length === 0) return <p className="text-muted">{t("No input.")}</p>;
  return (
    <dl className="divide-y rounded-lg border bg-panel">
      {fields.map(([name, excerpt]) => (
        <div key={name} className="grid grid-cols-1 gap-x-4 px-3 py-2 sm:grid-cols-[7rem_minmax(0,1fr)]">
          <dt className="font-mono text-xs leading-5 wrap-anywhere text-muted">{revealHidden(name)}</dt>
          <dd className="flex flex-wrap items-baseline gap-x-2 *:max-w-full">
            <ShownValue bare excerpt={excerpt} runId={runId} />
            {excerpt.kind !== "other" && excerpt.hiddenLength === 0 && isAmountName(name) && (
              <AmountReading name={name} value={excerpt.shown} />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
