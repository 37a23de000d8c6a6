import { clsx } from "clsx";

import { useT } from "#use-t";
import { AmountReading } from "@/components/effect/value";
import { isAmountName } from "@/components/ui/amounts";
import { Code } from "@/components/ui/code";
import { revealHidden } from "@/components/ui/format";
import { ScrollBox } from "@/components/ui/scroll-box";
import { isNumeric } from "@/lib/platform/json/exact-number";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json/json";

const MAX_SHOWN = 20_000;
const MAX_ONE_LINE = 60;
const MAX_FIELDS = 50;

/** Shows a run's value as text or JSON. A long value is truncated, with a link to the whole run. */
export function Payload({ value, runId, bare }: { value: Json; runId?: string; bare?: boolean }) {
  const t = useT();
  const isText = typeof value === "string";
  const compact = isText ? value : stringifyJson(value);
  const text = isText || compact.length <= MAX_ONE_LINE ? compact : stringifyJson(value, 2);
  const shown = text.slice(0, MAX_SHOWN);
  const look = clsx(
    "max-h-96 wrap-anywhere whitespace-pre-wrap",
    bare && "rounded-none! border-0 scroll-hint p-0!",
  );
  return (
    <div className="space-y-1">
      {isText ? (
        <ScrollBox className={look}>{revealHidden(shown)}</ScrollBox>
      ) : (
        <Code text={shown} language="json" className={look} />
      )}
      {shown !== text && (
        <p className="text-xs font-medium text-warn">
          {t("{count, plural, one {# more character is} other {# more characters are}} not shown here.", {
            count: text.length - shown.length,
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
export function InputFields({ input, runId }: { input: JsonObject; runId?: string }) {
  const t = useT();
  const fields = Object.entries(input);
  if (fields.length === 0) return <p className="text-muted">{t("No input.")}</p>;
  if (fields.length > MAX_FIELDS) return <Payload value={input} runId={runId} />;
  return (
    <dl className="divide-y rounded-lg border bg-panel">
      {fields.map(([name, value]) => (
        <div key={name} className="grid grid-cols-1 gap-x-4 px-3 py-2 sm:grid-cols-[7rem_minmax(0,1fr)]">
          <dt className="font-mono text-xs leading-5 wrap-anywhere text-muted">{revealHidden(name)}</dt>
          <dd className="flex flex-wrap items-baseline gap-x-2 *:max-w-full">
            <Payload bare value={value} runId={runId} />
            {(typeof value === "string" || isNumeric(value)) && isAmountName(name) && (
              <AmountReading name={name} value={String(value)} />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
