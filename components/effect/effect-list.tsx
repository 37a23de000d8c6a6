"use client";

import { groupBy, sumBy } from "es-toolkit";
import { useMemo } from "react";

import { useT } from "#use-t";
import { List } from "@/components/ui/layout";

import { type EffectItem, EffectRow, EffectTitle } from "./effect-row";
import { useShowMore } from "./show-more";
import { DownloadUrls } from "./value";

const FIRST_EFFECTS = 5;

interface Props {
  items: EffectItem[];
  /** The files that can be downloaded. */
  attachments?: { sha256: string; url: string }[];
}

/** Draws effects for someone who is not a programmer: in previews, finished runs, dry runs and standing approvals. */
export function EffectList({ items, attachments }: Props) {
  const t = useT();
  const urls = useMemo(() => new Map(attachments?.map(({ sha256, url }) => [sha256, url])), [attachments]);
  const [shown, more] = useShowMore(items, FIRST_EFFECTS);
  const hasSecret = shown.some(({ effect }) =>
    effect.fields?.some(({ value }) => /\[(secret|hidden) /.test(value)),
  );
  if (items.length === 0) return null;
  return (
    <DownloadUrls value={urls}>
      {items.length > FIRST_EFFECTS + 2 && <Totals effects={items.map(({ effect }) => effect)} />}
      <List>
        {shown.map((item, index) => (
          <EffectRow key={item.number ?? index} {...item} />
        ))}
      </List>
      {more}
      {hasSecret && (
        <p className="text-xs text-muted">
          {t("[secret …] and [hidden …] stand for passwords and keys, which are never shown here.")}
        </p>
      )}
    </DownloadUrls>
  );
}

/** Every destination of a long list, so that an unexpected one is seen without opening the list. */
function Totals({ effects }: { effects: EffectItem["effect"][] }) {
  const t = useT();
  const single = effects.flatMap(({ capability, targets, times = 1 }) =>
    targets.map((target) => ({ capability, target, times })),
  );
  const groups = Object.values(groupBy(single, ({ capability, target }) => `${capability} ${target}`));
  // The rarest first, as those are the easiest to miss.
  const [shown, more] = useShowMore(
    groups.toSorted((a, b) => a.length - b.length),
    8,
  );
  return (
    <div className="rounded-lg bg-panel px-3 py-2">
      <ul aria-label={t("Totals")} className="space-y-0.5">
        {shown.map((group, index) => (
          <li key={index} className="flex justify-between gap-3 wrap-anywhere">
            <span>
              <EffectTitle capability={group[0]!.capability} targets={[group[0]!.target]} />
            </span>
            <span className="whitespace-nowrap text-muted">
              {t("{count, plural, one {# time} other {# times}}", {
                count: sumBy(group, ({ times }) => times),
              })}
            </span>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}
