// What a version needs in order to run on this instance, checked before anyone calls it.

import { setTimeout as sleep } from "node:timers/promises";

import { compact, uniq } from "es-toolkit";
import { LRUCache } from "lru-cache";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { readHostEntry } from "@/lib/engine/bundle/manifest/hosts";
import { isRunnable, type Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { executorFor } from "@/lib/engine/bundle/manifest/scripts";
import {
  type ConnectionKind,
  type ConnectionService,
  SERVICE_BY_KIND,
} from "@/lib/engine/capabilities/connection";
import { NO_MODEL } from "@/lib/engine/model/model";
import { findMissingRequirement, type Machine } from "@/lib/engine/sandbox/machine";
import { liveMachines } from "@/lib/features/system/shared/workers";
import type { Db } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import { allOf, type Message, msg, sentences } from "@/lib/platform/messages/message";
import { blockedReason, lookUp } from "@/lib/platform/network/private-hosts";
import { readSettings } from "@/lib/platform/settings/settings";

/** The part of a manifest that says what a run needs. Small enough to keep in memory for every skill. */
export type Requirements = Pick<
  Manifest,
  "grants" | "needs" | "executor" | "scripts" | "commands" | "prompt" | "chain"
>;

export function requirementsOf(manifest: Manifest): Requirements {
  const { grants, needs, executor, scripts, commands, prompt, chain } = manifest;
  return { grants, needs, executor, scripts, commands, prompt, chain };
}

interface Candidate {
  namespace: string;
  manifest: Requirements;
  /** For a skill whose input chooses among its scripts. */
  input?: JsonObject;
}

/** For each candidate, a message that says what is missing, or null. An instructions-only skill needs nothing. */
export async function findMissingRequirements(db: Db, candidates: Candidate[]): Promise<(Message | null)[]> {
  const runnable = candidates.filter(({ manifest }) => isRunnable(manifest));
  const whereDeclared = (kind: "connections" | "secrets") => {
    const names = runnable.flatMap(({ manifest }) => manifest.grants[kind]);
    const namespaces = runnable.map(({ namespace }) => namespace);
    return names.length > 0 ? { namespace: { in: uniq(namespaces) }, name: { in: names } } : null;
  };
  const [connectionsWhere, secretsWhere] = [whereDeclared("connections"), whereDeclared("secrets")];
  const connections = connectionsWhere ? await db.connection.findMany({ where: connectionsWhere }) : [];
  const secrets = secretsWhere ? await db.secret.findMany({ where: secretsWhere }) : [];
  const programs = runnable.flatMap(({ manifest }) => manifest.needs.programs);
  const machines = runnable.length > 0 ? await liveMachines(db, programs) : [];

  return Promise.all(
    candidates.map(async ({ namespace, manifest, input = {} }) => {
      if (!isRunnable(manifest)) return null;
      const { grants } = manifest;
      const find = <Row extends { namespace: string; name: string }>(rows: Row[], name: string) =>
        rows.find((row) => row.namespace === namespace && row.name === name);
      const missing = [
        ...grants.connections
          .filter((name) => !find(connections, name))
          .map((name) => msg("required_connection", "the connection {name}", { name })),
        ...grants.secrets
          .filter((name) => !find(secrets, name))
          .map((name) => msg("required_secret", "the secret {name}", { name })),
      ];
      const hosts = grants.capabilities.some((name) => name.startsWith("http."))
        ? grants.hosts.map(readHostEntry)
        : [];
      const found = grants.connections.flatMap((name) => find(connections, name) ?? []);
      const [first, ...rest] = compact([
        manifest.needs.flaw ?? findMissingOnAllWorkers(machines, manifest, input),
        grants.capabilities.includes("llm.chat") && !readSettings().model && NO_MODEL,
        missing.length > 0 &&
          msg(
            "requirements_missing",
            "The skill needs {missing}, which an admin can add to {namespace} in Settings.",
            { missing: allOf(missing), namespace },
          ),
        missing.length === 0 && findWrongConnectionKind(grants.capabilities, found),
        await findBlockedHost([...hosts, ...found]),
      ]);
      return first ? sentences(first, ...rest) : null;
    }),
  );
}

const SERVICE_BY_CAPABILITY = new Map<string, ConnectionService>([
  ["database.read", "database"],
  ["database.write", "database"],
  ["smtp.send", "smtp"],
  ["webhook.send", "webhook"],
]);
const SERVICE_NAMES: Record<ConnectionService, Message> = {
  database: msg("service_database", "a database"),
  smtp: msg("service_mail", "a mail server"),
  webhook: msg("service_webhook", "a webhook"),
};

/** A manifest doesn't give its connections' kinds, so the kinds that it needs come from its capabilities. */
function findWrongConnectionKind(
  capabilities: string[],
  connections: { name: string; kind: ConnectionKind }[],
): Message | null {
  const needed = new Set(capabilities.flatMap((name) => SERVICE_BY_CAPABILITY.get(name) ?? []));
  const absent = [...needed].filter(
    (service) => !connections.some(({ kind }) => SERVICE_BY_KIND[kind] === service),
  );
  // With fewer connections than kinds, a skill works with whichever it is given.
  if (needed.size - absent.length >= Math.min(needed.size, connections.length)) return null;

  const actual = connections.map(({ name, kind }) =>
    msg("connection_with_service", "{name} ({service})", {
      name,
      service: SERVICE_NAMES[SERVICE_BY_KIND[kind]],
    }),
  );
  return msg(
    "connection_wrong_kind",
    "The skill needs a connection to {needed}, but has only {actual}. An admin can change the connection in Settings.",
    { needed: allOf(absent.map((service) => SERVICE_NAMES[service])), actual: allOf(actual) },
  );
}

/** With no workers nothing counts as missing, and runs wait in the queue. */
function findMissingOnAllWorkers(
  machines: Machine[],
  manifest: Requirements,
  input: JsonObject,
): Message | null {
  const language = languageOf(executorFor(manifest, input)?.file ?? "");
  const problems = language
    ? machines.map((machine) => findMissingRequirement(machine, language, manifest.needs))
    : [];
  return problems[0] && problems.every(Boolean) ? problems[0] : null;
}

const MAX_HOSTS_LOOKED_UP = 20;
const LOOKUP_TIMEOUT_MS = 500;

/** Caching is safe because this is only a prediction: each real call looks up its host again. */
const addresses = new LRUCache<string, { address: string }[]>({
  max: 5000,
  ttl: 60_000,
  allowStale: true,
  ignoreFetchAbort: true,
  fetchMethod: (host) => Promise.race([lookUp(host), sleep(LOOKUP_TIMEOUT_MS, [], { ref: false })]),
});

async function findBlockedHost(
  destinations: { host: string; port: number | null }[],
): Promise<Message | null> {
  const named = destinations.filter(({ host }) => !host.startsWith("*")).slice(0, MAX_HOSTS_LOOKED_UP);
  const blocks = named.map(async ({ host, port }) => {
    const found = (await addresses.fetch(host)) ?? [];
    // A host declared without a port is usable if any of its ports is allowed.
    const ports = port
      ? [port]
      : [443, ...readSettings().allowedPrivateHosts.flatMap((entry) => readHostEntry(entry).port ?? [])];
    const byPort = ports.map((each) => blockedReason({ host, port: each }, found));
    return byPort.every(Boolean)
      ? msg(
          "required_host_private",
          "The host {host} has a private address, which SKILLYARD_ALLOW_PRIVATE_HOSTS doesn't allow.",
          { host },
        )
      : null;
  });
  return (await Promise.all(blocks)).find(Boolean) ?? null;
}
