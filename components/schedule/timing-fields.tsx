"use client";

import { useId, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { errorAt, TextField } from "@/components/ui/field";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { Timing } from "@/lib/features/schedules/shared/timing";
import { phrase } from "@/lib/platform/messages/message";
import { previewTimingAction } from "@/lib/surfaces/web/actions";

import type { TimingPreview } from "./initial-timing";
import { NextTimes } from "./next-times";

const PRESETS = [
  { label: phrase("Hourly"), cron: "0 * * * *" },
  { label: phrase("Daily"), cron: "0 9 * * *" },
  { label: phrase("Weekdays"), cron: "0 9 * * MON-FRI" },
  { label: phrase("Mondays"), cron: "0 9 * * MON" },
  { label: phrase("Monthly"), cron: "0 9 1 * *" },
];
const TYPING_PAUSE_MS = 250;

interface Props {
  timing: Timing;
  /** Shown until the server has answered for `timing`. */
  firstPreview: TimingPreview;
  onChange: (timing: Timing) => void;
}

export function TimingFields({ timing, firstPreview, onChange }: Props) {
  const t = useT();
  const zoneList = useId();
  const [zones, setZones] = useState<string[]>([]);
  const { cron, timeZone } = timing;
  const { outcome } = useDebouncedQuery(previewTimingAction, { cron, timeZone }, TYPING_PAUSE_MS);
  const preview = outcome ? outcome.ok && outcome.value : firstPreview;
  const problem = outcome?.ok === false ? outcome.problem : null;

  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center border-b pb-2 sm:gap-1">
        <h2 className="flex-1 font-semibold max-sm:basis-full">{t("Timing")}</h2>
        {PRESETS.map(({ label, cron: preset }) => (
          <Button key={preset} small variant="quiet" onClick={() => onChange({ timeZone, cron: preset })}>
            {t(label)}
          </Button>
        ))}
      </div>
      <div className="grid grid-cols-1 gap-x-6 gap-y-3 sm:grid-cols-2">
        <div className="space-y-3">
          <TextField
            label={t("Cron expression")}
            hint={t("Minute, hour, day of month, month, day of week.")}
            className="font-mono"
            value={cron}
            error={errorAt(problem, "cron")}
            onChange={(event) => onChange({ timeZone, cron: event.target.value })}
          />
          <TextField
            label={t("Time zone")}
            list={zoneList}
            value={timeZone}
            error={errorAt(problem, "timeZone")}
            onFocus={() => setZones(["UTC", ...Intl.supportedValuesOf("timeZone")])}
            onChange={(event) => onChange({ cron, timeZone: event.target.value })}
          />
          <datalist id={zoneList}>
            {zones.map((zone) => (
              <option key={zone}>{zone}</option>
            ))}
          </datalist>
        </div>
        <div aria-live="polite" className="min-h-40 space-y-2 rounded-lg bg-panel p-3">
          {preview && (
            <>
              <p className="font-medium">{preview.inWords}</p>
              <NextTimes times={preview.nextTimes} timeZone={preview.timeZone} />
            </>
          )}
        </div>
      </div>
    </div>
  );
}
