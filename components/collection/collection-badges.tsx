import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import type { CollectionDetail } from "@/lib/features/registry/collections/get-collection";

export function CollectionBadges({
  isRequired,
  requiredFor,
  plugin,
}: Pick<CollectionDetail, "isRequired" | "requiredFor" | "plugin">) {
  const t = useT();
  return (
    <>
      {isRequired && <Badge tone="accent">{t("Required for you")}</Badge>}
      {!isRequired && requiredFor.length > 0 && (
        <Badge>
          {t("{count, plural, one {Required for # group} other {Required for # groups}}", {
            count: requiredFor.length,
          })}
        </Badge>
      )}
      {plugin && <Badge>{t("From a plugin")}</Badge>}
    </>
  );
}
