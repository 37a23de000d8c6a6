import { useT } from "#use-t";
import { SelectField } from "@/components/ui/field";
import { choicesOf } from "@/components/ui/format";

export function NamespaceField({ namespaces }: { namespaces: string[] }) {
  const t = useT();
  return (
    <SelectField
      label={t("Namespace")}
      name="namespace"
      defaultValue="default"
      choices={choicesOf(namespaces, String)}
    />
  );
}
