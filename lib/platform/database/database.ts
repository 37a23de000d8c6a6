import { setTimeout as sleep } from "node:timers/promises";

import { PrismaPg } from "@prisma/adapter-pg";
import { LRUCache } from "lru-cache";
import type pg from "pg";

import { createPool, readDatabaseAddress } from "@/lib/platform/postgres/database-address";
import { readSettings } from "@/lib/platform/settings/settings";

import { Prisma, PrismaClient } from "./generated/client";

export {
  type Approval,
  type ApprovalDecision,
  type AuditEvent,
  type AuditSeal,
  type ChainStep,
  type Delivery,
  type Effect as EffectRow,
  Prisma,
  type Receiver,
  type ShareLink,
  type StandingApproval,
} from "./generated/client";

/** The Prisma client, named `db`, or a transaction, named `tx`. */
export type Db = Prisma.TransactionClient;

interface OpenDatabase {
  url: string;
  pool: pg.Pool;
  adapter: PrismaPg;
  nameOf: (query: { sql: string }) => string;
}

// The web server and each of Next.js's bundles have their own copy of this module.
const shared = globalThis as { skillyardDatabase?: OpenDatabase; skillyardClient?: PrismaClient };

// They have their own copies of Prisma too, and the one client must take a `Prisma.sql` from any of them as SQL.
const IS_SQL = Symbol.for("skillyard.sql");
Reflect.set(Prisma.Sql.prototype, IS_SQL, true);
Reflect.defineProperty(Prisma.Sql, Symbol.hasInstance, {
  value: (value: unknown) => IS_SQL in Object(value),
});

/** With the web server's one LISTEN connection, a server and a worker stay within PgBouncer's default limit of 20. */
const POOL_SIZES = { web: 8, other: 10 };

export function connectDatabase(url: string | undefined, size = POOL_SIZES.other): OpenDatabase {
  if (!url) throw new Error("The database's address is not known yet");
  const pool = createPool(url, size);
  const { schema } = readDatabaseAddress(url);
  const nameOf = nameFrequentStatements();
  const adapter = new PrismaPg(pool, { schema, statementNameGenerator: nameOf });
  return (shared.skillyardDatabase = { url, pool, adapter, nameOf });
}

const USES_BEFORE_PREPARING = 20;
const MAX_PREPARED = 200;

/** Marks a statement whose best plan depends on its values. Without them, Postgres takes any range to be narrow. */
export const PLAN_EACH_TIME = Prisma.raw("/* plan each time */");

/** Postgres plans a named statement once, but keeps it until the connection closes. So only frequent ones are named. */
function nameFrequentStatements(): (query: { sql: string }) => string {
  const uses = new LRUCache<string, number>({ maxSize: 1_000_000, sizeCalculation: (_, sql) => sql.length });
  const names = new Map<string, string>();
  return ({ sql }) => {
    if (!names.has(sql) && names.size < MAX_PREPARED && !sql.includes(PLAN_EACH_TIME.sql)) {
      const count = (uses.get(sql) ?? 0) + 1;
      uses.set(sql, count);
      if (count >= USES_BEFORE_PREPARING) names.set(sql, `skillyard_${names.size}`);
    }
    return names.get(sql) ?? "";
  };
}

export async function disconnectDatabase(): Promise<void> {
  const connection = shared.skillyardDatabase;
  shared.skillyardDatabase = undefined;
  await shared.skillyardClient?.$disconnect();
  await connection?.pool.end();
}

function connection(): OpenDatabase {
  return shared.skillyardDatabase ?? connectDatabase(readSettings().databaseUrl, POOL_SIZES.web);
}

export function databaseUrl(): string {
  return connection().url;
}

/** The client is reused across reconnections, because it caches compiled queries. */
export function database(): PrismaClient {
  const { provider, adapterName } = connection().adapter;
  return (shared.skillyardClient ??= new PrismaClient({
    adapter: { provider, adapterName, connect: () => connection().adapter.connect() },
    errorFormat: "minimal",
    transactionOptions: { maxWait: 30_000, timeout: 120_000 },
  }));
}

/** For the libraries that speak to Postgres themselves. */
export function databasePool(): pg.Pool {
  return connection().pool;
}

/**
 * `$queryRaw` for a statement that most requests run. Outside a transaction it bypasses Prisma, whose overhead exceeds
 * the time spent in Postgres. So its columns must be of types that both read alike: JSON, text, int, float or boolean.
 */
export async function queryPlain<Rows extends object[]>(db: Db, query: Prisma.Sql): Promise<Rows> {
  if (db !== shared.skillyardClient) return db.$queryRaw<Rows>(query);
  const { pool, nameOf } = connection();
  const { text, values } = query;
  return (await pool.query({ name: nameOf({ sql: text }), text, values })).rows as Rows;
}

/** The one clock that every process agrees on. */
export async function databaseNow(db: Db): Promise<Date> {
  const [row] = await db.$queryRaw<[{ now: Date }]>`SELECT clock_timestamp() AS now`;
  return row.now;
}

const HEALTH_CHECK_TIMEOUT_MS = 3000;

/** A database that doesn't answer in time counts as down. */
export function isDatabaseUp(): Promise<boolean> {
  const answered = databaseNow(database()).then(Boolean, () => false);
  return Promise.race([answered, sleep(HEALTH_CHECK_TIMEOUT_MS, false, { ref: false })]);
}

/** A shared lock, held until the transaction ends. It conflicts with `takeLock`, but not with other shared locks. */
export async function takeSharedLock(tx: Db, subject: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(hashtextextended(${subject}, 0))`;
}

/** An exclusive lock on each subject, held until the transaction ends. They are taken in sorted order to avoid deadlocks. */
export async function takeLock(tx: Db, ...subjects: string[]): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(subject, 0)) FROM unnest(${subjects.toSorted()}::text[]) AS subject`;
}
