import { z } from "zod";

import { readConnection } from "@/lib/capabilities/connection";
import { encrypt } from "@/lib/infra/encryption";
import { text } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";
import { authorizeScope } from "@/lib/kernel/scope";

import { namedConnection, pathOf, sealedAs } from "./names";
import { connectionView } from "./views";

export const setConnection = defineMutation({
  name: "connections.set",
  summary: "Add or replace a database, a mail server or a webhook for a namespace's skills.",
  route: "PUT /connections/{namespace}/{name}",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ ...namedConnection, url: text(4000).min(1) }),
  output: connectionView,
  target: pathOf,
  async handle({ url, ...named }, { tx, authorize }) {
    await authorizeScope(tx, authorize, named.namespace);
    const { kind, host, port } = readConnection(url);
    const where = { namespace_name: named };
    const before = await tx.connection.findUnique({ where, select: { kind: true, host: true, port: true } });
    const stored = { kind, host, port, sealedUrl: await encrypt(url, sealedAs("connection", named)) };
    return {
      result: await tx.connection.upsert({ where, create: { ...named, ...stored }, update: stored }),
      audit: { before: before ?? undefined, after: { kind, host, port } },
    };
  },
});
