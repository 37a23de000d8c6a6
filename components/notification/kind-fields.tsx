import { useT } from "#use-t";
import { Checkbox } from "@/components/ui/field";
import { KINDS } from "@/lib/features/notifications/shared/kinds";

export function KindFields({ legend, chosen }: { legend: string; chosen: string[] }) {
  const t = useT();
  return (
    <fieldset className="@container">
      <legend className="mb-2 font-medium">{legend}</legend>
      <div className="grid gap-x-6 gap-y-2.5 @md:grid-cols-2 @4xl:grid-cols-3">
        {Object.entries(KINDS).map(([kind, { label, when }]) => (
          <Checkbox
            key={kind}
            name="kinds"
            value={kind}
            label={t(label)}
            hint={t(when)}
            defaultChecked={chosen.includes(kind)}
          />
        ))}
      </div>
    </fieldset>
  );
}
