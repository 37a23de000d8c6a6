// Every name leads to the broker, which looks it up when it makes the request. So no question leaves the machine.

import type net from "node:net";

import dnsPacket from "dns-packet";
import { attempt } from "es-toolkit";

const LENGTH_BYTES = 2;
const MAX_UNREAD_BYTES = 10_000;

/** Answers DNS over TCP. `onOther` is called for bytes that are something else. */
export function serveDns(socket: net.Socket, onOther: () => void): void {
  let bytes = Buffer.alloc(0);
  socket.on("data", (chunk: Buffer) => {
    bytes = Buffer.concat([bytes, chunk]);
    while (bytes.length >= LENGTH_BYTES && bytes.length >= LENGTH_BYTES + bytes.readUInt16BE()) {
      const [, reply] = attempt(() => replyTo(dnsPacket.streamDecode(bytes)));
      if (!reply || socket.writableLength > MAX_UNREAD_BYTES) return onOther();
      socket.write(reply);
      bytes = bytes.subarray(LENGTH_BYTES + bytes.readUInt16BE());
    }
  });
  socket.resume();
}

function replyTo({ id, questions = [] }: dnsPacket.Packet): Buffer {
  return dnsPacket.streamEncode({
    id,
    type: "response",
    flags: dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE,
    questions,
    answers: questions.flatMap(({ type, name }) => (type === "A" ? { type, name, data: "127.0.0.1" } : [])),
  });
}
