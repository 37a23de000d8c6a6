// Inside the jail: the JavaScript end of the pipe to the broker, a line of JSON each way.
import fs from "node:fs";

const BROKER = 3;

export function send(message: object): void {
  fs.writeFileSync(BROKER, `${JSON.stringify(message)}\n`);
}

export function call(name: string, args: object): unknown {
  send({ type: "call", name, args });
  const chunks: Buffer[] = [];
  do {
    const chunk = Buffer.alloc(65536);
    const length = fs.readSync(BROKER, chunk);
    if (length === 0) process.exit(1);
    chunks.push(chunk.subarray(0, length));
  } while (chunks.at(-1)?.at(-1) !== 0x0a);

  const reply = JSON.parse(Buffer.concat(chunks).toString()) as { value?: unknown; error?: object };
  if (reply.error) throw Object.assign(new Error(), { name: "CapabilityError" }, reply.error);
  return reply.value;
}
