import { useT } from "#use-t";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import type { Dependent } from "@/lib/features/registry/catalog/list-dependents";
import type { ScheduleView } from "@/lib/features/schedules/shared/schedule-view";

export function UsedBy({ dependents, schedules }: { dependents: Dependent[]; schedules: ScheduleView[] }) {
  const t = useT();
  if (dependents.length + schedules.length === 0) return null;
  return (
    <Section title={t("Used by")}>
      <ul className="space-y-1 wrap-anywhere text-muted">
        {dependents.map(({ skill, reason }) => (
          <li key={skill}>
            <TextLink href={`/skills/${skill}`}>{reason}</TextLink>
          </li>
        ))}
        {schedules.map(({ id, name, inWords, status }) => (
          <li key={id}>
            {t.rich("{name} (schedule): {status, select, paused {Paused} stopped {Stopped} other {{when}}}", {
              name: <TextLink href={`/schedules/${id}`}>{name}</TextLink>,
              status,
              when: inWords,
            })}
          </li>
        ))}
      </ul>
    </Section>
  );
}
