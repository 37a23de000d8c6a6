import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline/promises";

import { compact } from "es-toolkit";

import { getRestore, type RestoreView } from "@/lib/features/system/backup/get-restore";
import { reopenInstance } from "@/lib/features/system/backup/reopen-instance";
import { checkBackup } from "@/lib/features/system/backup/shared/check-backup";
import type { StoppedCounts } from "@/lib/features/system/backup/shared/finish-restore";
import { restoreBackup } from "@/lib/features/system/backup/shared/restore-backup";
import { takeBackup } from "@/lib/features/system/backup/shared/take-backup";
import { readMigrations } from "@/lib/platform/database/migrate";
import { fingerprintOfKey, keyFileIn, readSecretKey } from "@/lib/platform/encryption/secret-key";
import { SetupError } from "@/lib/platform/errors/errors";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { readSettings } from "@/lib/platform/settings/settings";

import { withInstance, withUnmigratedInstance } from "../instance";
import { output, print } from "../output";
import { stopRequested } from "../stop-signal";
import { plural } from "../wording";

export async function backup(file: string): Promise<void> {
  const settings = readSettings();
  const { home, databaseUrl, secret } = settings;
  if (!databaseUrl && !existsSync(path.join(home, "postgres")))
    throw new SetupError(`${home} holds no Skillyard to back up. Set SKILLYARD_HOME or DATABASE_URL.`);
  const stopping = new AbortController();
  void stopRequested().then(() => stopping.abort());

  const { keyFingerprint, ...taken } = await withUnmigratedInstance((url) =>
    takeBackup(url, file, stopping.signal),
  );
  const [keyHere, place] = [await readSecretKey(settings), secret ? "SKILLYARD_SECRET" : keyFileIn(home)];
  const keyMatches = keyFingerprint === fingerprintOfKey(keyHere);
  const mismatch = keyHere ? `The key in ${place} is not this database's` : "No key is set here";
  const where = keyMatches
    ? `The key is in ${place}.`
    : `${mismatch}, so keep the one that the server runs with.`;
  print(
    { file, ...taken, key: keyMatches ? place : null },
    `Backed up to ${file} (${plural(taken.bytes, "byte")}).
Keep the secret key too, apart from this file: the backup doesn't hold it, and can't be restored without it.
${where}`,
  );
}

export async function restore(file: string): Promise<void> {
  const [settings, migrations] = [readSettings(), await readMigrations()];
  const checked = await checkBackup(file, settings, migrations);
  const { stopped, leftOut, closed } = await withUnmigratedInstance(async (url) => ({
    ...(await restoreBackup(url, checked, migrations)),
    closed: (await execute(getRestore, COMMAND_LINE, {})).restore,
  }));
  const { takenAt } = checked.header;
  const lines = compact([
    `Restored the backup taken at ${takenAt}.`,
    ...describeStopped(stopped),
    leftOut.length > 0 && `These tables are not Skillyard's, and were left out: ${leftOut.join(", ")}.`,
    closed && describeChecks(closed),
    "The instance is closed: nothing runs, and only instance admins can sign in.",
    "When you have checked, reopen it in the console or with skillyard admin reopen.",
  ]);
  print({ file, takenAt, stopped, leftOut, checks: closed?.checks }, lines.join("\n"));
}

function describeStopped({ runs, schedules, standingApprovals, deliveries }: StoppedCounts): string[] {
  const lines = compact([
    runs > 0 &&
      `${plural(runs, "unfinished run")} ended as lost. Check what was done before running any again.`,
    schedules > 0 && `${plural(schedules, "schedule")} paused. Owners can resume theirs.`,
    standingApprovals > 0 &&
      `${plural(standingApprovals, "standing approval")} ended. Approvers can give new ones.`,
    deliveries > 0 &&
      `${plural(deliveries, "pending delivery", "pending deliveries")} marked as failed. Retry any under Settings → Notifications.`,
  ]);
  return lines.length > 0
    ? ["To prevent anything from being sent twice:", ...lines.map((line) => `  ${line}`)]
    : ["The backup had no unfinished runs or active schedules."];
}

/** Shows what to check and, at a terminal, asks before it reopens. */
export function reopen(): Promise<void> {
  return withInstance(async () => {
    const { restore } = await execute(getRestore, COMMAND_LINE, {});
    if (!restore) return print({ reopened: false }, "The instance is already open.");
    if (!output.json) {
      print(null, describeChecks(restore));
      if (process.stdin.isTTY && !(await confirm("Have you checked these? Reopen now [y/N]: ")))
        throw new SetupError("The instance stays closed.");
    }
    const result = await execute(reopenInstance, COMMAND_LINE, {});
    print({ ...result, ...restore }, "Reopened the instance.");
  });
}

function describeChecks({ takenAt, checks }: RestoreView): string {
  const { url } = readSettings();
  return [
    `Whatever was revoked, disabled, yanked or changed after ${takenAt} is back as it was. Check:`,
    ...checks.map(({ subject, advice, link }) => `  ${subject}: ${advice} ${url}${link}`),
  ].join("\n");
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(question).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim());
}
