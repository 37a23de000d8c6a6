// Parses DATABASE_URL, and sets up every connection to Skillyard's own database.

import fs from "node:fs";

import pg from "pg";

import { messageOf, SetupError } from "@/lib/platform/errors/errors";
import { logLostConnection } from "@/lib/platform/log";

import {
  connectPostgres,
  PostgresClient,
  type PostgresConfig,
  readTlsChoice,
  tlsConfigOf,
} from "./postgres-client";

/** Removed from the URL, or pg's own reading of them would override our TLS settings. */
const TLS_OPTIONS = ["ssl", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslnegotiation"];
/** Prisma's options, which psql refuses and doesn't need. */
const NOT_FOR_PSQL = ["schema", "connection_limit", "pool_timeout", "pgbouncer"];
/** A worker's queue holds one connection permanently, and a transaction may wait for a second one. */
const MIN_CONNECTIONS = 4;

/** The address is split by hand, since one for a Unix socket has no host and is no valid URL. */
function split(url: string): [base: string, options: URLSearchParams] {
  const [base = "", ...query] = url.split("?");
  return [base, new URLSearchParams(query.join("?"))];
}

/** libpq doesn't take a plus sign for a space. */
function join(base: string, options: URLSearchParams): string {
  return options.size > 0 ? `${base}?${options.toString().replaceAll("+", "%20")}` : base;
}

export function addressForPsql(url: string): string {
  const [base, options] = split(url);
  for (const name of NOT_FOR_PSQL) options.delete(name);
  return join(base, options);
}

export function readDatabaseAddress(url: string) {
  const [base, options] = split(url);
  // In Prisma's addresses, sslcert names the authority to trust.
  if (options.get("sslaccept") === "strict" && options.has("sslcert") && !options.has("sslkey")) {
    options.append("sslrootcert", options.get("sslcert")!);
    options.delete("sslcert");
  }
  const wantsTls = ["true", "1"].includes(options.get("ssl") ?? "");
  const unverified = options.get("ssl") === "no-verify" && "no-verify";
  const tls = readTlsChoice(
    options,
    wantsTls ? "verify-full" : unverified || process.env.PGSSLMODE || "disable",
  );
  const { ssl, ...binding } = tlsConfigOf(tls, readOptionFile("sslrootcert", tls.rootFile));
  const [cert, key] = ["sslcert", "sslkey"].map((name) => readOptionFile(name, options.get(name)));
  const limit = Number(options.get("connection_limit"));
  for (const name of TLS_OPTIONS) options.delete(name);
  return {
    config: {
      connectionString: join(base, options),
      ssl: ssl && { ...ssl, cert, key },
      ...binding,
    } satisfies PostgresConfig,
    sslMode: tls.mode,
    /** Undefined for the server's default. */
    schema: options.get("schema") || undefined,
    poolSize: limit > 0 ? Math.max(limit, MIN_CONNECTIONS) : undefined,
  };
}

function readOptionFile(option: string, file: string | null): string | undefined {
  try {
    return file ? fs.readFileSync(/* turbopackIgnore: true */ file, "utf8") : undefined;
  } catch (error) {
    throw new SetupError(`The file in ${option} can't be read (${messageOf(error)})`);
  }
}

/**
 * Prisma assumes that times are in UTC, and our queries are too short to gain from JIT compilation. These are SET
 * statements because PgBouncer refuses startup options, and the URL's own `options` would replace them.
 */
async function setUpSession(client: pg.ClientBase, schema: string | undefined): Promise<void> {
  await client.query(
    `SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres'; SET jit = off;
     ${schema ? `SET search_path = ${pg.escapeIdentifier(schema)}` : ""}`,
  );
}

export function createPool(url: string, defaultSize: number): pg.Pool {
  const { config, schema, poolSize = defaultSize } = readDatabaseAddress(url);
  const pool = new pg.Pool({
    ...config,
    Client: PostgresClient,
    max: poolSize,
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, though its type doesn't say so
    onConnect: (client) => setUpSession(client, schema),
  });
  // A connection that is closing may still hear that Postgres has stopped.
  return pool.on("error", (error) => pool.ending || logLostConnection(error));
}

/** A connection outside any pool. */
export async function openClient(url: string): Promise<pg.Client> {
  try {
    const { config, sslMode, schema } = readDatabaseAddress(url);
    const client = await connectPostgres(config, sslMode);
    await setUpSession(client, schema);
    return client;
  } catch (error) {
    throw new SetupError(`Can't connect to Postgres: ${messageOf(error)}. Check DATABASE_URL.`);
  }
}

/** Connects once to find the TLS mode and schema that the URL leaves open, and returns a URL that states both. */
export async function resolveDatabaseAddress(url: string): Promise<string> {
  const [base, options] = split(url);
  const mode = options.get("sslmode") ?? (options.has("ssl") ? null : process.env.PGSSLMODE || "prefer");
  if (mode) options.set("sslmode", mode);
  const client = await openClient(join(base, options));
  try {
    // libpq's default is to use TLS if the server takes it, and a pool can't try both ways.
    if (mode === "prefer" || mode === "allow") options.set("sslmode", client.ssl ? "require" : "disable");
    if (!options.get("schema")) options.set("schema", await findSchema(client));
    return join(base, options);
  } finally {
    await client.end();
  }
}

/** The schema where the search path finds our tables, or would create them. Prisma ignores the search path. */
async function findSchema(client: pg.Client): Promise<string> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT coalesce(
       (SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass('audit_seals')),
       current_schema(), 'public') AS name`,
  );
  return rows[0]!.name;
}
