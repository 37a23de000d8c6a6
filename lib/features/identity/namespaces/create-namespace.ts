import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { namespaceView, visibility } from "../shared/namespace-view";

export const createNamespace = defineMutation({
  name: "namespaces.create",
  summary: "Create a namespace.",
  route: "POST /namespaces",
  permission: "settings.manage",
  input: z.object({ name: namespaceName, visibility }),
  output: namespaceView,
  target: (input) => input.name,
  async handle({ name, visibility }, { tx, authorize }) {
    await authorize({ namespace: null });
    const [created] = await tx.namespace.createManyAndReturn({
      data: { name, visibility },
      skipDuplicates: true,
    });
    if (!created)
      throw new Refusal(
        "conflict",
        msg("namespace_exists", "The namespace {name} already exists.", { name }),
      );
    return { result: created, audit: { namespace: name, after: { visibility } } };
  },
});
