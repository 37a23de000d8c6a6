import fs from "node:fs/promises";

import { backfillInvocations } from "@/lib/features/registry/publishing/shared/backfill-invocations";
import { finishRestore } from "@/lib/features/system/backup/shared/finish-restore";
import { connectDatabase, disconnectDatabase } from "@/lib/platform/database/database";
import { migrate } from "@/lib/platform/database/migrate";
import { messageOf, SetupError } from "@/lib/platform/errors/errors";
import { log } from "@/lib/platform/log";
import { reduceMemoryUse } from "@/lib/platform/memory";
import { resolveDatabaseAddress } from "@/lib/platform/postgres/database-address";
import { joinPrivatePostgres } from "@/lib/platform/postgres/private-postgres";
import { readSettings, type Settings } from "@/lib/platform/settings/settings";

interface Options {
  settings?: Settings;
  /** Refuse to start if another server is using the data folder's own Postgres. */
  asServer?: boolean;
  /** Leave that Postgres running until the next command that uses it ends. */
  leaveRunning?: boolean;
}

/** Opens and migrates the database, runs `work`, and closes the database. */
export function withInstance<Result>(
  work: (databaseUrl: string) => Promise<Result>,
  options?: Options,
): Promise<Result> {
  return withUnmigratedInstance(async (databaseUrl) => {
    await migrate(databaseUrl);
    await backfillInvocations();
    await finishRestore();
    return work(databaseUrl);
  }, options);
}

/** Opens the database as it is. */
export async function withUnmigratedInstance<Result>(
  work: (databaseUrl: string) => Promise<Result>,
  { settings = readSettings(), asServer, leaveRunning }: Options = {},
): Promise<Result> {
  reduceMemoryUse();
  const { home } = settings;
  await fs.mkdir(home, { recursive: true }).catch((error: unknown) => {
    throw new SetupError(
      `The data folder can't be created (${messageOf(error)}). Set SKILLYARD_HOME to another.`,
    );
  });
  const postgres = settings.databaseUrl ? undefined : await joinPrivatePostgres(home);
  try {
    if (asServer && postgres && !(await postgres.claimServer())) {
      throw new SetupError(
        `Skillyard is already running on ${home}. Stop it first, or set SKILLYARD_HOME to another folder.`,
      );
    }
    postgres?.keepRunning().catch(exitWithFailure);
    const databaseUrl = postgres?.url ?? (await resolveDatabaseAddress(settings.databaseUrl!));
    connectDatabase(databaseUrl);
    return await work(databaseUrl);
  } finally {
    await disconnectDatabase();
    await (leaveRunning ? postgres?.detach() : postgres?.release());
  }
}

/** Shuts down cleanly with a failing exit code, so that a supervisor restarts this process. */
function exitWithFailure(error: unknown): void {
  log.error({ source: "postgres" }, `The data folder's Postgres can't be started again. ${messageOf(error)}`);
  process.exitCode = 1;
  process.kill(process.pid, "SIGTERM");
}
