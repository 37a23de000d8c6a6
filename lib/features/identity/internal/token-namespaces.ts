import { invalidInput } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { listOf, msg } from "@/lib/platform/messages/message";

/** A token can be limited only to namespaces that its owner can see. */
export function checkTokenNamespaces(owner: Person, namespaces: string[]): void {
  const unknown = namespaces.filter((each) => !owner.rolesByNamespace.has(each));
  if (unknown.length > 0)
    throw invalidInput([
      {
        field: "namespaces",
        message: msg("namespaces_not_found", "These namespaces were not found: {names}.", {
          names: listOf(unknown),
        }),
      },
    ]);
}
