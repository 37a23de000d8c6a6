// The self-test of what only a run with `process.spawn` gets: the tools' files, and LibreOffice's socket.

import { once } from "node:events";
import fs from "node:fs/promises";
import net from "node:net";
import os from "node:os";
import path from "node:path";

export const SPAWN_PROBE = {
  file: "probe.mjs",
  code: `import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
export async function main({ canary, socket }) {
  const attempts = [
    async () => fs.readFileSync(canary),
    async () => fs.openSync("/usr/bin/env", "r+"),
    () => once(net.connect(socket), "connect"),
    () => once(net.createServer().listen(socket + "2").unref(), "listening").then(() => fs.statSync(socket + "2")),
  ];
  return (await Promise.allSettled(attempts.map((attempt) => attempt()))).every(({ status }) => status === "rejected");
}`,
};

/** Gives `work` the path of a Unix socket that listens meanwhile. */
export async function withCanarySocket<Result>(work: (socket: string) => Promise<Result>): Promise<Result> {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), "skillyard-test-"));
  const socket = path.join(folder, "s");
  const server = net.createServer((client) => client.destroy());
  try {
    // A long TMPDIR can't hold a socket. The probe's other attempts still count.
    await once(server.listen(socket), "listening").catch(() => {});
    return await work(socket);
  } finally {
    server.close();
    await fs.rm(folder, { recursive: true, force: true });
  }
}
