// Opens a skill's connection to a team's database, following the options in its URL.

import fs from "node:fs/promises";

import pg from "pg";

import { CallError } from "@/lib/engine/sandbox/channel";
import { isPublic } from "@/lib/platform/network/addresses";
import { connectPostgres, readTlsChoice, tlsConfigOf } from "@/lib/platform/postgres/postgres-client";

import { type Connection, isCertificate, MAX_CERTIFICATE_LENGTH } from "../connection";
import { resolveAllowedAddresses } from "../request";
import { callFailed, CONNECT_TIMEOUT_MS } from "../sockets";

const HOW_TO_TRUST =
  "To trust this server, add its CA certificate to the connection. Or set sslmode=require, which encrypts without verifying.";

export async function connectToDatabase(connection: Connection): Promise<pg.Client> {
  const { host, port, url, user, password, certificate } = connection;
  const options = url.searchParams;
  const addresses = await resolveAllowedAddresses(connection);
  const { address } = addresses.find(({ family }) => family === 4) ?? addresses[0];
  try {
    const defaultMode = isPublic(address) ? "verify-full" : certificate ? "verify-ca" : "prefer";
    const tls = readTlsChoice(options, defaultMode);
    const { ssl, ...binding } = tlsConfigOf(tls, certificate ?? (await readRootFile(tls.rootFile)));
    // Every field is set, or pg would fill it from this server's own PG* variables and password file.
    const config = {
      host: address,
      port,
      user,
      password: () => password,
      database: decodeURIComponent(url.pathname.slice(1)) || user,
      ssl: ssl && { ...ssl, host, servername: host === address ? undefined : host },
      ...binding,
      options: options.get("options") ?? undefined,
      application_name: options.get("application_name") || "skillyard",
      connectionTimeoutMillis:
        Math.max(0, Number(options.get("connect_timeout"))) * 1000 || CONNECT_TIMEOUT_MS,
    };
    return await connectPostgres(config, tls.mode);
  } catch (error) {
    throw callFailed(`Connecting to ${host}`, error, HOW_TO_TRUST);
  }
}

/** Dates are read as ISO text, whatever the server's own style. */
export function sessionSettingsOf({ url }: Connection): string {
  const schema = url.searchParams.get("schema");
  return `SET DateStyle = 'ISO'; ${schema ? `SET search_path = ${pg.escapeIdentifier(schema)}` : ""}`;
}

/** A namespace admin chooses this path. All failures get one message, so that it reveals nothing about our files. */
async function readRootFile(file: string | null): Promise<string | undefined> {
  if (!file) return undefined;
  const stats = await fs.stat(/* turbopackIgnore: true */ file).catch(() => null);
  const isReadable = stats?.isFile() && stats.size > 0 && stats.size <= MAX_CERTIFICATE_LENGTH;
  const text = isReadable ? await fs.readFile(/* turbopackIgnore: true */ file, "utf8").catch(() => "") : "";
  if (isCertificate(text)) return text;
  throw new CallError(
    "failed",
    "sslrootcert names no certificate file on this server. Add the CA certificate to the connection instead.",
  );
}
