import { useT } from "#use-t";
import { Notice } from "@/components/ui/notice";

export function LogWarning({ warning }: { warning: string }) {
  const t = useT();
  return (
    <Notice tone="bad" title={warning}>
      {t("Events, and evidence based on them, may have been altered. Exports include this warning.")}
    </Notice>
  );
}
