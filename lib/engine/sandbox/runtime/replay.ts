// Inside the jail: an approved run may pause and start again. It must then make the same ids, and see the time that it
// saw before.

import type { UUID } from "node:crypto";
import fs from "node:fs";

import { type Moment, MOMENTS_VARIABLE } from "../moment";

export function replayIfAsked(): void {
  const moments = process.env[MOMENTS_VARIABLE];
  // A program that the skill starts must not make the same ids.
  delete process.env[MOMENTS_VARIABLE];
  if (moments) installReplay(moments);
}

function installReplay(momentsFile: string): void {
  // Loaded here, since other runs don't need them.
  const crypto = process.getBuiltinModule("node:crypto");
  const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");
  const moments = fs.openSync(momentsFile, "r");
  const probe = Buffer.alloc(1);
  let { seed, clock }: Moment = { seed: "", clock: 0 };
  let [draws, reads, firstRead] = [0, 0, 0];
  let pool = Buffer.alloc(0);
  let used = 0;

  /** Once the replay is over, the moment no longer changes. */
  function catchUp(): void {
    if (clock === null || fs.readSync(moments, probe) === 0) return;
    const lines = (probe.toString() + fs.readFileSync(moments, "utf8")).trimEnd().split("\n");
    for (const moment of lines.map((line) => JSON.parse(line) as Moment)) {
      if (moment.seed !== seed) [seed, draws, used] = [moment.seed, 0, pool.length];
      if (moment.clock !== clock) [clock, reads] = [moment.clock, 0];
    }
  }
  catchUp();

  /** Returns where in the pool the bytes are. */
  function draw(length: number): number {
    catchUp();
    if (used + length > pool.length) {
      pool = crypto.createHash("shake256", { outputLength: 4096 }).update(`${seed} ${draws++}`).digest();
      used = 0;
    }
    return (used += length) - length;
  }

  Math.random = () => {
    const at = draw(7);
    return (pool.readUIntBE(at, 6) * 32 + (pool[at + 6]! & 31)) / 2 ** 53;
  };
  crypto.randomUUID = globalThis.crypto.randomUUID = () => {
    const at = draw(16);
    const bytes = Buffer.from(pool.subarray(at, at + 16));
    bytes[6] = 0x40 | (bytes[6]! & 0x0f);
    bytes[8] = 0x80 | (bytes[8]! & 0x3f);
    // By this checksum, seeded-ids.ts knows that a replay makes the id again.
    crypto.createHash("sha256").update(bytes.subarray(0, 13)).digest().copy(bytes, 13, 0, 3);
    return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-") as UUID;
  };
  syncBuiltinESMExports();

  if (clock !== null) {
    const realNow = Date.now;
    // It moves in whole seconds and a millisecond a read, so that every replay reads the same.
    Date.now = () => {
      catchUp();
      if (clock === null) return realNow();
      if (reads++ === 0) firstRead = performance.now();
      return clock + reads + Math.floor((performance.now() - firstRead) / 1000) * 1000;
    };
    globalThis.Date = new Proxy(Date, {
      construct: (target, args, subclass) =>
        Reflect.construct(target, args.length > 0 ? args : [Date.now()], subclass) as object,
    });
  }
}
