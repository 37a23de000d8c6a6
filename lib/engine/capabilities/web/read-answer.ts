import type http from "node:http";

import type { Caller, ResponseHead } from "@/lib/engine/sandbox/channel";
import { readBody, type Reserve } from "@/lib/engine/sandbox/large-bodies";

import { answerTooLarge } from "../sockets";

/** An answer that takes longer than this is passed on as it arrives, so that a client's read timeout works as usual. */
const RELAY_AFTER_MS = 200;

export interface Reader extends Partial<Caller> {
  reserve?: Reserve;
}

export async function readAnswer(
  incoming: http.IncomingMessage,
  head: ResponseHead,
  { relay, abandoned, reserve = async () => {} }: Reader,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let relayed: number | null = null;
  const relayMore = () => {
    relay?.(head, Buffer.concat(chunks.slice(relayed ?? 0)));
    relayed = chunks.length;
  };
  const slow = relay && setTimeout(relayMore, RELAY_AFTER_MS);
  try {
    const body = await readBody(incoming, reserve, chunks, () => relayed !== null && relayMore());
    if (!body) throw answerTooLarge();
    return body;
  } catch (error) {
    // The client has read as much of a stream as it wanted, and a replay must give it the same.
    if (relayed !== null && abandoned?.aborted) return Buffer.concat(chunks);
    throw error;
  } finally {
    clearTimeout(slow);
  }
}
