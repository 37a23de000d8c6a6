import { useT } from "#use-t";
import { DetailList, Section } from "@/components/ui/layout";
import type { ContextSize } from "@/lib/features/registry/shared/context-size";

export function ContextSection({ size, of }: { size: ContextSize; of: "skill" | "collection" }) {
  const t = useT();
  const about = (count: number) =>
    t("{count, plural, =0 {None} one {About # token} other {About # tokens}}", { count });
  return (
    <Section title={t("Context size")}>
      <DetailList
        details={{
          [t("Always loaded")]: about(size.always),
          [of === "skill" ? t("When used") : t("When all are used")]: about(size.onUse),
        }}
      />
      <p className="text-xs text-muted">
        {t(
          "An agent reads a skill's name and description in every conversation, and its instructions only when it uses the skill.",
        )}
      </p>
    </Section>
  );
}
