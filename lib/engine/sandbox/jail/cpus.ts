// Programs start a thread or a process for each core that they see. On a large machine, ffmpeg or a plain `Pool()` would
// pass a run's limits on processes, threads or memory, so a run that may start programs sees only some cores.

import fs from "node:fs";
import os from "node:os";

/** Read each time, since a container's cores can change, and a mask with none of them would be refused. */
function listAllowedCpus(): number[] {
  const mask = /^Cpus_allowed:\s*(\S+)/m.exec(fs.readFileSync("/proc/self/status", "latin1"))?.[1] ?? "0";
  const bits = BigInt(`0x${mask.replaceAll(",", "")}`)
    .toString(2)
    .split("")
    .toReversed();
  return bits.flatMap((bit, cpu) => (bit === "1" ? [cpu] : []));
}

let turn = 0;

/** The kernel's mask, in base64, of `count` cores that runs take in turns. Null if the worker has no more than that. */
export function chooseCpus(count: number): string | null {
  if (os.availableParallelism() <= count) return null;
  const allowed = listAllowedCpus();
  const mask = Buffer.alloc(8 * Math.ceil((allowed.at(-1)! + 1) / 64));
  for (let chosen = 0; chosen < count; chosen++) {
    const cpu = allowed[turn++ % allowed.length]!;
    mask[cpu >> 3]! |= 1 << (cpu & 7);
  }
  return mask.toString("base64");
}
