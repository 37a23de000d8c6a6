// Which server the command line talks to, and with which token.

import fs from "node:fs";
import path from "node:path";

import envPaths from "env-paths";
import * as z from "zod/mini";

import { SetupError } from "@/lib/platform/errors/errors";
import { localUrl } from "@/lib/platform/network/destination";
import { toOrigin } from "@/lib/platform/network/origin";

// Every command reads this, and the full Zod would slow its start.
const grant = z.object({
  clientId: z.string(),
  accessToken: z.string(),
  refreshToken: z.string(),
  /** When the access token expires, in milliseconds by this machine's clock. */
  expiresAt: z.number(),
});

const credentials = z.object({
  /** The server that was last logged in to. */
  url: z.optional(z.string()),
  /** By server, so that a token is never sent to another. */
  tokens: z._default(z.record(z.string(), z.string()), {}),
  /** Logins through the browser, by server. */
  grants: z._default(z.record(z.string(), grant), {}),
});

type Credentials = z.output<typeof credentials>;
export type SavedGrant = z.output<typeof grant>;

/** A server, with an API token or a browser login for it, or neither. */
export interface ServerAccess {
  url: string;
  token?: string;
  grant?: SavedGrant;
}

export const CREDENTIALS_FILE = path.join(envPaths("skillyard", { suffix: "" }).config, "credentials.json");

export function readCredentials(): Credentials {
  if (!fs.existsSync(CREDENTIALS_FILE)) return { tokens: {}, grants: {} };
  try {
    return credentials.parse(JSON.parse(fs.readFileSync(CREDENTIALS_FILE, "utf8")));
  } catch {
    throw new SetupError(`${CREDENTIALS_FILE} can't be read. Delete it, and log in again.`);
  }
}

/** Saves what `change` does to the credentials. One command at a time, so that two never spend one refresh token. */
export async function updateCredentials<Result>(
  change: (saved: Credentials) => Result | Promise<Result>,
): Promise<Result> {
  fs.mkdirSync(path.dirname(CREDENTIALS_FILE), { recursive: true, mode: 0o700 });
  const { default: lockfile } = await import("proper-lockfile");
  const release = await lockfile.lock(CREDENTIALS_FILE, {
    realpath: false,
    retries: { retries: 600, factor: 1, minTimeout: 100 },
    // A laptop slept while it held the lock. The server tolerates two refreshes at once.
    onCompromised: () => {},
  });
  try {
    const saved = readCredentials();
    const result = await change(saved);
    // Renamed into place, because other commands read it without the lock.
    const file = fs.existsSync(CREDENTIALS_FILE) ? fs.realpathSync(CREDENTIALS_FILE) : CREDENTIALS_FILE;
    const draft = `${file}.${process.pid}`;
    fs.writeFileSync(draft, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600 });
    fs.renameSync(draft, file);
    return result;
  } finally {
    await release().catch(() => {});
  }
}

/** The environment takes priority. A token from the environment is never sent to a saved URL. */
export function findServer(): ServerAccess {
  const { SKILLYARD_URL, SKILLYARD_TOKEN, HOST, PORT } = process.env;
  const local = localUrl(HOST || "127.0.0.1", Number(PORT || 3000));
  const configured = SKILLYARD_URL && toOrigin(SKILLYARD_URL, "SKILLYARD_URL");
  if (SKILLYARD_TOKEN?.trim()) return { url: configured || local, token: SKILLYARD_TOKEN.trim() };
  const saved = readCredentials();
  const url = configured || saved.url || local;
  return { url, token: saved.tokens[url], grant: saved.grants[url] };
}
