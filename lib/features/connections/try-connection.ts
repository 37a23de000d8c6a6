import { z } from "zod";

import { NO_GRANTS } from "@/lib/engine/bundle/manifest/risk";
import type { Connection } from "@/lib/engine/capabilities/connection";
import { prepareSmtp } from "@/lib/engine/capabilities/mail/smtp";
import { loadDialect } from "@/lib/engine/capabilities/sql/load-dialect";
import { prepareRoute } from "@/lib/engine/capabilities/web/web-route";
import { CallError } from "@/lib/engine/sandbox/channel";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { loadCredentials } from "./shared/load-credentials";
import { connectionKey, qualifiedName } from "./shared/names";

const TIMEOUT_SECONDS = 20;

export const tryConnection = defineQuery({
  name: "connections.try",
  summary: "Test a connection without sending anything. For a webhook, only the address is checked.",
  route: "POST /connections/{namespace}/{name}/try",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object(connectionKey),
  output: z.object({ works: z.boolean(), message: messageView }),
  target: qualifiedName,
  async handle({ namespace, name }, { db, authorize }) {
    await authorize(db.connection.findFirst({ where: { namespace, name } }));
    const { connections } = await loadCredentials(db, namespace, { ...NO_GRANTS, connections: [name] });
    try {
      return {
        works: true,
        message: await testConnection(connections.get(name)!, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)),
      };
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return { works: false, message: error.reason };
    }
  },
});

async function testConnection(connection: Connection, timeout: AbortSignal): Promise<Message> {
  if (connection.kind === "webhook") {
    await prepareRoute(connection.url);
    return phrase("The address is allowed. Nothing was posted.");
  }
  if (connection.kind === "smtp") {
    const signInOnly = await prepareSmtp(connection, timeout);
    await signInOnly();
    return phrase("Connected to the mail server. Nothing was sent.");
  }
  const dialect = await loadDialect(connection);
  const options = { stopped: timeout, timeoutSeconds: TIMEOUT_SECONDS, mayWrite: false, hasCursors: false };
  const session = await dialect.open(connection, options);
  session.close();
  session.checkNotSuperuser();
  return phrase("Connected to the database.");
}
