import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { namespaceView } from "../shared/namespace-view";

export const configureNamespace = defineMutation({
  name: "namespaces.configure",
  summary:
    "Set who sees a namespace, what is reviewed and by whom, whether people may confirm their own runs or run snippets, and which advice is muted.",
  route: "PUT /namespaces/{name}",
  permission: "settings.manage",
  consoleOnly: true,
  input: namespaceView.partial().extend({ name: namespaceName }),
  output: namespaceView,
  target: (input) => input.name,
  async handle({ name, ...changes }, { tx, authorizeNamespace }) {
    await authorizeNamespace(name);
    const before = await tx.namespace.findUniqueOrThrow({ where: { name } });
    const after = await tx.namespace.update({ where: { name }, data: changes });
    return { result: after, audit: { before, after } };
  },
});
