// Connects to Postgres as libpq would, so that an address which works in psql works here. pg differs from it on TLS.

import pg from "pg";

import { messageOf, SetupError } from "@/lib/platform/errors/errors";

const SSL_MODES = ["disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"];
const CHANNEL_BINDINGS = ["disable", "prefer", "require"];

export interface TlsChoice {
  mode: string;
  channelBinding: string | null;
  /** The file of the authorities to trust, in place of the system's. */
  rootFile: string | null;
}

export interface PostgresConfig extends pg.ClientConfig {
  requiresChannelBinding?: boolean;
}

export class TlsOptionError extends SetupError {
  constructor(
    readonly option: string,
    readonly values: string[],
  ) {
    super(`${option} must be one of ${values.join(", ")}`);
  }
}

/** What an address's options say about TLS, in libpq's words or Prisma's. */
export function readTlsChoice(options: URLSearchParams, defaultMode: string): TlsChoice {
  const oneOf = (name: string, values: string[]) => {
    const value = options.get(name);
    if (value === null || values.includes(value)) return value;
    throw new TlsOptionError(name, values);
  };
  const stated = oneOf("sslmode", SSL_MODES);
  const channelBinding = oneOf("channel_binding", CHANNEL_BINDINGS);
  const isStrict = oneOf("sslaccept", ["strict", "accept_invalid_certs"]) === "strict";
  const root = options.get("sslrootcert");
  const usesSystemRoots = root === "system";
  return {
    mode: stated !== "disable" && (isStrict || usesSystemRoots) ? "verify-full" : (stated ?? defaultMode),
    channelBinding,
    rootFile: usesSystemRoots ? null : root,
  };
}

/** `ca` holds the certificate authorities that the admin named. As in libpq, naming them turns verification on. */
export function tlsConfigOf({ mode, channelBinding }: TlsChoice, ca?: string) {
  const verifies = mode.startsWith("verify") || (ca !== undefined && mode !== "no-verify");
  // A public authority signs anyone's certificate, so the host name may be ignored only with the admin's own.
  const ignoresName = ca !== undefined && mode !== "verify-full";
  return {
    ssl: mode !== "disable" && {
      ca,
      rejectUnauthorized: verifies,
      ...(ignoresName && { checkServerIdentity: () => undefined }),
    },
    enableChannelBinding: channelBinding === "prefer" || channelBinding === "require",
    requiresChannelBinding: channelBinding === "require",
  } satisfies PostgresConfig;
}

/** Adds `channel_binding=require`, which pg lacks. It is checked before any password is sent. */
export class PostgresClient extends pg.Client {
  constructor(config: PostgresConfig = {}) {
    super(config);
    // This event can be ignored: a lost connection also fails the query that is using it.
    this.on("error", () => {});
    if (config.requiresChannelBinding) this.#insistOnChannelBinding();
  }

  #insistOnChannelBinding(): void {
    const { connection } = this;
    const refuse = () => {
      connection.stream.destroy();
      connection.emit("error", new Error("channel_binding is required, and the server doesn't offer it"));
    };
    connection
      .on("authenticationCleartextPassword", refuse)
      .on("authenticationMD5Password", refuse)
      .on("authenticationOk", refuse)
      .on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
        if (!mechanisms.includes("SCRAM-SHA-256-PLUS")) refuse();
      })
      .on("authenticationSASLFinal", () => connection.off("authenticationOk", refuse));
  }
}

/** In the modes `prefer` and `allow`, a server that takes no TLS is tried again without it. */
export async function connectPostgres(config: PostgresConfig, mode: string): Promise<pg.Client> {
  const client = new PostgresClient(config);
  try {
    await client.connect();
    return client;
  } catch (error) {
    client.connection.stream.destroy();
    const takesNoTls = /does not support SSL|pg_hba\.conf .* SSL encryption/.test(messageOf(error));
    if (!takesNoTls || (mode !== "prefer" && mode !== "allow")) throw error;
    return connectPostgres({ ...config, ssl: false }, "disable");
  }
}
