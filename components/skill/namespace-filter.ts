import type { T } from "@/components/language/console-translator";
import type { Filter } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";
import type { Person } from "@/lib/platform/kernel/actor";

export function namespaceFilter(t: T, { rolesByNamespace }: Person): Filter {
  return {
    name: "namespace",
    label: t("Namespace"),
    all: t("All namespaces"),
    choices: choicesOf([...rolesByNamespace.keys()], String),
  };
}
