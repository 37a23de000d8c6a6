import type { LookupAddress } from "node:dns";
import dns from "node:dns/promises";

import { type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { isAllowed, isPublic } from "./addresses";
import type { Destination } from "./destination";

/** Empty if the host can't be resolved. */
export function lookUp(host: string): Promise<LookupAddress[]> {
  return dns.lookup(host, { all: true }).catch(() => []);
}

/** Why a skill may not connect to a host with these addresses, or null if it may. One private address blocks it. */
export function blockedReason({ host, port }: Destination, addresses: { address: string }[]): Message | null {
  const allowances = readSettings().allowedPrivateHosts;
  return addresses.every(({ address }) => isPublic(address) || isAllowed({ host, port, address }, allowances))
    ? null
    : msg(
        "host_private",
        "{host} has a private address, which SKILLYARD_ALLOW_PRIVATE_HOSTS doesn't allow.",
        { host },
      );
}
