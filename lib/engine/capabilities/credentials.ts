import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { Mask } from "@/lib/engine/sandbox/mask";
import { msg } from "@/lib/platform/messages/message";

import { type Connection, type ConnectionService, SERVICE_BY_KIND } from "./connection";
import { permissionDenied } from "./request";

/** The connections and secrets that one run is given. */
export interface RunCredentials {
  connections: Map<string, Connection>;
  secrets: Record<string, string>;
}

export const NO_CREDENTIALS: RunCredentials = { connections: new Map(), secrets: {} };

/** A null name means the first connection for this service that the skill declares. */
export function findConnection(
  { connections }: RunCredentials,
  { grants }: Manifest,
  { service, name }: { service: ConnectionService; name: string | null },
): Connection | undefined {
  if (name !== null && !grants.connections.includes(name))
    throw permissionDenied(
      msg("connection_not_declared", "{name} is not listed under permissions.connections.", { name }),
    );
  return (name === null ? grants.connections : [name])
    .map((each) => connections.get(each))
    .find((each) => each && SERVICE_BY_KIND[each.kind] === service);
}

export function createMask({ connections, secrets }: RunCredentials): Mask {
  return new Mask([...Object.values(secrets), ...Array.from(connections.values(), ({ url }) => url.href)]);
}
