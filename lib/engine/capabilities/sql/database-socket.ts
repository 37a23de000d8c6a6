// What the connections to Postgres and MySQL share: the checked address, TLS, and the limit on an answer's size.

import fs from "node:fs/promises";
import type { Duplex } from "node:stream";

import { CallError } from "@/lib/engine/sandbox/channel";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { isPublic } from "@/lib/platform/network/addresses";
import { readTlsChoice, tlsConfigOf } from "@/lib/platform/postgres/postgres-client";

import { type Connection, isCertificate, MAX_CERTIFICATE_LENGTH, tlsOptionsOf } from "../connection";
import { resolveAllowedAddresses } from "../request";
import { answerTooLarge, CONNECT_TIMEOUT_MS, connectingFailed } from "../sockets";

const HOW_TO_TRUST = msg(
  "database_trust_advice",
  "To trust this server, add its CA certificate to the connection. Or set sslmode=require, which encrypts without verifying.",
);

export interface DatabaseRoute {
  /** The address that was checked. */
  address: string;
  sslMode: string;
  tls: ReturnType<typeof tlsConfigOf>;
  timeoutMs: number;
}

/** Checks the host's address, reads the URL's options, and calls the driver's `connect` with them. */
export async function connectToDatabase<Client>(
  connection: Connection,
  connect: (route: DatabaseRoute) => Promise<Client>,
): Promise<Client> {
  const { host, url, certificate } = connection;
  const addresses = await resolveAllowedAddresses(connection);
  const { address } = addresses.find(({ family }) => family === 4) ?? addresses[0];
  try {
    const defaultMode = isPublic(address) ? "verify-full" : certificate ? "verify-ca" : "prefer";
    const choice = readTlsChoice(tlsOptionsOf(url), defaultMode);
    return await connect({
      address,
      sslMode: choice.mode,
      tls: tlsConfigOf(choice, certificate ?? (await readRootFile(choice.rootFile))),
      timeoutMs: Math.max(0, Number(url.searchParams.get("connect_timeout"))) * 1000 || CONNECT_TIMEOUT_MS,
    });
  } catch (error) {
    throw connectingFailed(host, error, HOW_TO_TRUST);
  }
}

/** A driver holds a whole answer in memory, so its size is counted as it arrives. Call the result before each query. */
export function limitAnswers(socket: Duplex): () => void {
  let bytesLeft: number = LIMITS.callBytes;
  socket.on("data", ({ length }: Buffer) => {
    if ((bytesLeft -= length) < 0) socket.destroy(answerTooLarge());
  });
  return () => void (bytesLeft = LIMITS.callBytes);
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
    msg(
      "database_root_certificate_missing",
      "sslrootcert does not point to a certificate file on this server. Add the CA certificate to the connection instead.",
    ),
  );
}
