import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";

export function CollectionBadges({ isRequired, plugin }: { isRequired: boolean; plugin: string | null }) {
  const t = useT();
  return (
    <>
      {isRequired && <Badge tone="accent">{t("Required for you")}</Badge>}
      {plugin && <Badge>{t("From a plugin")}</Badge>}
    </>
  );
}
