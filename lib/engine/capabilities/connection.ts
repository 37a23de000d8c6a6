import { X509Certificate } from "node:crypto";

import { attempt } from "es-toolkit/util";

import { invalidInput } from "@/lib/platform/errors/errors";
import { listOf, type Message, msg } from "@/lib/platform/messages/message";
import { type Destination, destinationOf } from "@/lib/platform/network/destination";
import { readTlsChoice, TlsOptionError } from "@/lib/platform/postgres/postgres-client";

import { CHAT_FORMAT_NAMES, chatFormatOf, detectChatFormat } from "./web/chat-formats";

export const CONNECTION_KINDS = ["postgres", "mysql", "smtp", "webhook"] as const;
export type ConnectionKind = (typeof CONNECTION_KINDS)[number];

/** What each kind of connection is for. A capability can use any connection of its service. */
export const SERVICE_BY_KIND = {
  postgres: "database",
  mysql: "database",
  smtp: "smtp",
  webhook: "webhook",
} as const satisfies Record<ConnectionKind, string>;
export type ConnectionService = (typeof SERVICE_BY_KIND)[ConnectionKind];

export const CONNECTION_FORMATS = ["plain", ...CHAT_FORMAT_NAMES] as const;
export type ConnectionFormat = (typeof CONNECTION_FORMATS)[number];

/** Large enough for Amazon's bundle of certificates for all RDS regions. */
export const MAX_CERTIFICATE_LENGTH = 300_000;

/** The fields that an admin enters in addition to the URL. */
interface ConnectionExtras {
  /** For webhooks only. By default, it is detected from the URL. */
  format?: ConnectionFormat | null | undefined;
  botSecret?: string | undefined;
  /** In PEM format. A database or mail server is verified against this instead of the system's authorities. */
  certificate?: string | undefined;
}

/** A database, a mail server or a webhook, with its credentials. It never enters a sandbox. */
export interface Connection extends Destination, ConnectionExtras {
  kind: ConnectionKind;
  url: URL;
  user: string;
  password: string;
  format: ConnectionFormat | null;
}

const SCHEMES: Record<string, [ConnectionKind, defaultPort: number]> = {
  "postgres:": ["postgres", 5432],
  "postgresql:": ["postgres", 5432],
  "mysql:": ["mysql", 3306],
  "mariadb:": ["mysql", 3306],
  "smtp:": ["smtp", 587],
  "smtps:": ["smtp", 465],
  "http:": ["webhook", 80],
  "https:": ["webhook", 443],
};
/** As in mysql+pymysql://. */
const SQLALCHEMY_DRIVER = /(?<=^(?:mysql|mariadb))\+\w+/;

const OPTIONS = {
  postgres: [
    "sslmode",
    "sslrootcert",
    "channel_binding",
    "schema",
    "options",
    "application_name",
    "connect_timeout",
  ],
  mysql: ["sslmode", "timezone", "connect_timeout"],
  smtp: ["from", "tls", "name"],
};
const PRISMA_OPTIONS = ["sslaccept", "connection_limit", "pool_timeout", "statement_cache_size"];
/** Options of other clients. They are accepted, so that an existing URL can be pasted in. */
const CLIENT_OPTIONS = {
  postgres: [...PRISMA_OPTIONS, "uselibpqcompat", "pgbouncer"],
  mysql: [...PRISMA_OPTIONS, "ssl-mode", "charset"],
  smtp: [],
};

/** The `sslmode` for each value of MySQL's own `ssl-mode`. */
const MYSQL_SSL_MODES = new Map([
  ["disabled", "disable"],
  ["preferred", "prefer"],
  ["required", "require"],
  ["verify_ca", "verify-ca"],
  ["verify_identity", "verify-full"],
]);

const invalidField = (message: Message, field = "url") => invalidInput([{ field, message }]);

export function readConnection(written: string, extras: ConnectionExtras = {}): Connection {
  const url = URL.parse(written);
  const [kind, defaultPort] = (url?.hostname && SCHEMES[url.protocol.replace(SQLALCHEMY_DRIVER, "")]) || [];
  const [user, password] = [url?.username, url?.password].map((part) => decodeOrNull(part ?? ""));
  if (!url || !kind || !defaultPort || url.hash || user == null || password == null) {
    throw invalidField(
      msg(
        "connection_url_invalid",
        "Must start with postgresql://, mysql://, smtp://, smtps:// or https://, followed by a host. In a password, write # as %23, / as %2F, ? as %3F and % as %25.",
      ),
    );
  }
  const format = kind === "webhook" ? (extras.format ?? detectChatFormat(url) ?? "plain") : null;
  const connection = { ...extras, kind, url, user, password, format, ...destinationOf(url, defaultPort) };
  const isDatabase = SERVICE_BY_KIND[kind] === "database";
  if (isDatabase && !user)
    throw invalidField(
      msg("connection_user_missing", "Must include a user, as in {scheme}://USER:PASSWORD@HOST/DATABASE.", {
        scheme: kind === "mysql" ? "mysql" : "postgresql",
      }),
    );
  if (kind === "smtp" && !senderAddressOf(connection).includes("@"))
    throw invalidField(
      msg(
        "connection_sender_missing",
        "Must end in ?from= and the sender's address, unless the user name is that address.",
      ),
    );
  if (isDatabase && decodeOrNull(url.pathname) === null)
    throw invalidField(msg("connection_database_name_invalid", "Write % as %25 in the database name."));
  // Unknown options are refused: ignoring one such as sslcert would connect differently than the admin meant.
  if (kind !== "webhook") {
    const known = [...OPTIONS[kind], ...CLIENT_OPTIONS[kind]];
    const unknown = [...url.searchParams.keys()].find((name) => !known.includes(name));
    if (unknown)
      throw invalidField(
        msg(
          "connection_option_unknown",
          "The option {option} is not supported. Supported options: {supported}.",
          { option: unknown.slice(0, 30), supported: listOf(OPTIONS[kind]) },
        ),
      );
  }
  return connection;
}

/** Stricter than `readConnection`: also refuses values that would fail or be ignored when the connection is used. */
export function readNewConnection(written: string, extras: ConnectionExtras): Connection {
  const connection = readConnection(written, extras);
  const { kind, url, format, botSecret, certificate } = connection;
  if (extras.format && kind !== "webhook")
    throw invalidField(msg("connection_format_not_allowed", "Only webhooks have a format."), "format");
  if (botSecret && !chatFormatOf(format)?.sign)
    throw invalidField(
      msg("connection_bot_secret_not_allowed", "Only Feishu and DingTalk webhooks have a signing secret."),
      "botSecret",
    );
  if (certificate && kind === "webhook")
    throw invalidField(
      msg("connection_certificate_not_allowed", "Only databases and mail servers can have a certificate."),
      "certificate",
    );
  if (certificate && !isCertificate(certificate))
    throw invalidField(
      msg(
        "connection_certificate_invalid",
        "Must be in PEM format, start with -----BEGIN CERTIFICATE----- and contain no private key.",
      ),
      "certificate",
    );
  if (kind === "smtp" && !["no-verify", null].includes(url.searchParams.get("tls")))
    throw invalidField(msg("connection_tls_invalid", "The only supported value for tls is tls=no-verify."));
  if (kind === "mysql" && !/^utf-?8(mb[34])?$/i.test(url.searchParams.get("charset") ?? "utf8"))
    throw invalidField(
      msg(
        "connection_charset_invalid",
        "The only supported character set is charset=utf8mb4. The server converts from each table's own character set.",
      ),
    );
  try {
    if (SERVICE_BY_KIND[kind] === "database") readTlsChoice(tlsOptionsOf(url), "prefer");
  } catch (error) {
    if (!(error instanceof TlsOptionError)) throw error;
    throw invalidField(
      msg("connection_option_invalid", "{option} must be one of: {values}.", {
        option: error.option,
        values: listOf(error.values),
      }),
    );
  }
  return connection;
}

/** A database URL's options, with MySQL's `ssl-mode` given as `sslmode`. */
export function tlsOptionsOf(url: URL): URLSearchParams {
  const options = new URLSearchParams(url.search);
  const mode = options.get("ssl-mode");
  if (mode !== null && !options.has("sslmode"))
    options.set("sslmode", MYSQL_SSL_MODES.get(mode.toLowerCase()) ?? mode);
  return options;
}

export function databaseNameOf({ url }: Connection): string {
  return decodeURIComponent(url.pathname.slice(1));
}

export function isCertificate(pem: string): boolean {
  const [error] = attempt(() => new X509Certificate(pem));
  return !error && !pem.includes("PRIVATE KEY");
}

export function senderAddressOf({ url, user }: Connection): string {
  // Not `searchParams`, which would turn the plus sign in an email address into a space.
  return decodeOrNull(/[?&]from=([^&]*)/.exec(url.search)?.[1] ?? "") || user;
}

function decodeOrNull(part: string): string | null {
  const [, decoded] = attempt(() => decodeURIComponent(part));
  return decoded;
}
