import type { ReactNode } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { VERSION_STATUS_LABELS } from "@/components/skill/labels";
import { revealHidden } from "@/components/ui/format";
import type { WordingImpact } from "@/lib/features/routing/wording/try-wording";
import { type Message, phrase } from "@/lib/platform/messages/message";

const MAX_LISTED = 5;

/** What a change of wording would do to the golden cases. */
export function ImpactSummary({
  impact: { total, before, after, mended, broken, examples, note },
}: {
  impact: WordingImpact;
}) {
  const t = useT();
  const list = (line: (values: Parameters<T["rich"]>[1]) => ReactNode, cases: WordingImpact["mended"]) =>
    cases.slice(0, MAX_LISTED).map(({ skill, query }) => (
      <p key={skill + query} className="line-clamp-2">
        {line({
          skill,
          request: revealHidden(query),
          good: (text) => <span className="text-good">{text}</span>,
          bad: (text) => <span className="text-bad">{text}</span>,
        })}
      </p>
    ));
  return (
    <div className="space-y-0.5 text-xs wrap-anywhere text-muted">
      <p className="font-medium text-ink">
        {total === 0
          ? t("There are no golden cases to test this change against.")
          : after === before
            ? t(
                "{after, number} of {total, plural, one {# golden case} other {# golden cases}} would pass (no change).",
                { after, total },
              )
            : t(
                "{after, number} of {total, plural, one {# golden case} other {# golden cases}} would pass (currently {before, number}).",
                { after, total, before },
              )}
      </p>
      {note && <p className="text-warn">{note}</p>}
      {list((values) => t.rich("<good>Fixes</good> “{request}” for {skill}", values), mended)}
      {list((values) => t.rich("<bad>Breaks</bad> “{request}” for {skill}", values), broken)}
      {list(
        (values) => t.rich("<good>Fixes the example</good> “{request}” for {skill}", values),
        examples.mended,
      )}
      {list(
        (values) => t.rich("<bad>Misroutes the example</bad> “{request}” for {skill}", values),
        examples.broken,
      )}
    </div>
  );
}

export function describePublished({
  version,
  status,
}: {
  version: string;
  status: keyof typeof VERSION_STATUS_LABELS;
}): Message {
  return phrase("Published version {version}. Status: {status}.", {
    version,
    status: VERSION_STATUS_LABELS[status],
  });
}
