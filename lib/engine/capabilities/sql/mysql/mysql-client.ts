// A connection to MySQL or MariaDB that takes one statement at a time, and answers in bytes.

import { once } from "node:events";
import net from "node:net";
import type { Duplex } from "node:stream";

import mysql, { type FieldPacket, type ResultSetHeader } from "mysql2";

import { CallError } from "@/lib/engine/sandbox/channel";
import { msg } from "@/lib/platform/messages/message";

import { type Connection, databaseNameOf } from "../../connection";
import { statementFailed } from "../../sockets";
import { connectToDatabase, type DatabaseRoute, limitAnswers } from "../database-socket";

export interface MysqlAnswer {
  /** A procedure can answer with several sets of rows. These are the first. */
  fields: FieldPacket[];
  rows: (Buffer | null)[][];
  /** Missing if the answer is only rows. */
  header?: ResultSetHeader | undefined;
}

/** The server refused a statement. */
export class MysqlError extends CallError {
  constructor(
    readonly errno: number,
    message: string,
    sqlstate?: string,
  ) {
    // The shim for Python's MySQL drivers reads the number from the end of the message.
    super("failed", msg("mysql_error", "{message} (MySQL error {errno})", { message, errno }), sqlstate);
  }
}

/** Bits of the server's status. */
const [IN_TRANSACTION, IN_READ_ONLY_TRANSACTION] = [0x1, 0x2000];

export class MysqlClient {
  readonly #socket: Duplex;
  readonly #expectAnswer: () => void;
  #status = 0;
  #isClosed = false;
  #abandon: ((error: Error) => void) | undefined;

  private constructor(private readonly driver: mysql.Connection) {
    this.#socket = (driver as unknown as { stream: Duplex }).stream;
    this.#expectAnswer = limitAnswers(this.#socket);
    driver.on("error", () => this.close());
  }

  /** With `countsMatchedRows`, an UPDATE's count includes the rows that already had its values. */
  static async connect(connection: Connection, { countsMatchedRows = true } = {}): Promise<MysqlClient> {
    const flags = ["-LOCAL_FILES", ...(countsMatchedRows ? [] : ["-FOUND_ROWS"])];
    return new MysqlClient(await connectToDatabase(connection, (route) => signIn(connection, route, flags)));
  }

  get isClosed(): boolean {
    return this.#isClosed || this.#socket.destroyed;
  }

  get isInTransaction(): boolean {
    return (this.#status & IN_TRANSACTION) !== 0;
  }

  get isInReadOnlyTransaction(): boolean {
    return this.isInTransaction && (this.#status & IN_READ_ONLY_TRANSACTION) !== 0;
  }

  /** Throws only a `CallError`. */
  async query(sql: string): Promise<MysqlAnswer> {
    try {
      return await this.#send(sql);
    } catch (error) {
      const { errno, sqlMessage, sqlState } = error as mysql.QueryError & { sqlMessage?: string };
      if (sqlMessage === undefined) {
        this.close();
        throw statementFailed(error);
      }
      // An error carries no status, and may have ended the transaction.
      await this.#send("DO 0").catch(() => this.close());
      throw new MysqlError(errno!, sqlMessage, sqlState);
    }
  }

  /** For Skillyard's own queries. */
  async queryTexts(sql: string): Promise<string[][]> {
    return (await this.query(sql)).rows.map((row) => row.map((value) => value?.toString() ?? ""));
  }

  close(): void {
    if (this.#isClosed) return;
    const isIdle = !this.#abandon && !this.#socket.destroyed;
    this.#isClosed = true;
    this.#abandon?.(
      new CallError(
        "failed",
        msg("mysql_connection_closed", "The statement failed, because the connection was closed."),
      ),
    );
    // The server logs a connection that ends without a goodbye as aborted.
    if (isIdle) this.driver.end(() => this.#socket.end());
    else this.#socket.destroy();
  }

  async #send(sql: string): Promise<MysqlAnswer> {
    if (this.isClosed)
      throw new CallError(
        "failed",
        msg("mysql_connection_lost", "The statement failed, because the connection was lost."),
      );
    this.#expectAnswer();
    const answer = await new Promise<MysqlAnswer>((resolve, reject) => {
      this.#abandon = reject;
      this.driver.query(sql, (error, result, fields) =>
        error ? reject(error) : resolve(toAnswer(result, fields)),
      );
    }).finally(() => (this.#abandon = undefined));
    this.#status = answer.header?.serverStatus ?? this.#status;
    return answer;
  }
}

/** mysql2 gives a header, or rows, or for a procedure a list of sets of rows that ends in a header. */
function toAnswer(result: unknown, fields: unknown[] | undefined): MysqlAnswer {
  if (!Array.isArray(result)) return { fields: [], rows: [], header: result as ResultSetHeader };
  if (!Array.isArray(fields?.[0])) return { fields: fields as FieldPacket[], rows: result as Buffer[][] };
  return { ...toAnswer(result[0], fields[0]), header: result.at(-1) as ResultSetHeader };
}

async function signIn(
  connection: Connection,
  route: DatabaseRoute,
  flags: string[],
): Promise<mysql.Connection> {
  const { host, port, user, password } = connection;
  const { address, sslMode, tls, timeoutMs } = route;
  const socket = net.connect({ host: address, port, noDelay: true, keepAlive: true });
  const driver = mysql.createConnection({
    // mysql2 gives Node no name for a host that is an IP address, and Node would verify the certificate for "localhost".
    stream: Object.assign(socket, { _host: host }),
    host,
    port,
    user,
    password,
    database: databaseNameOf(connection),
    ssl: tls.ssl
      ? {
          ca: tls.ssl.ca,
          rejectUnauthorized: tls.ssl.rejectUnauthorized,
          verifyIdentity: !tls.ssl.checkServerIdentity,
        }
      : undefined,
    connectTimeout: timeoutMs,
    flags,
    multipleStatements: false,
    rowsAsArray: true,
    typeCast: false,
    supportBigNumbers: true,
    bigNumberStrings: true,
    // Or mysql2 compiles a parser from the names that the server sends.
    disableEval: true,
    connectAttributes: { program_name: "skillyard" },
  });
  // A lost connection also fails the query that is using it.
  driver.on("error", () => {});
  try {
    await once(driver, "connect");
    return driver;
  } catch (error) {
    socket.destroy();
    const takesNoTls = (error as mysql.QueryError).code === "HANDSHAKE_NO_SSL_SUPPORT";
    if (!takesNoTls || (sslMode !== "prefer" && sslMode !== "allow")) throw error;
    return signIn(connection, { ...route, sslMode: "disable", tls: { ...tls, ssl: false } }, flags);
  }
}
