import { msg } from "@/lib/platform/messages/message";

import { failure } from "./failure";
import { warmPool } from "./jail/warm-pool";
import { socketObstacle } from "./network/test-sockets";
import type { SandboxOutcome } from "./outcome";
import { type LeftFiles, type SandboxRun, runWithoutSelfTest } from "./run-jailed";
import { sandboxObstacleFor } from "./self-test";

export type { LeftFiles, SandboxOutcome, SandboxRun };

/** Runs a skill's entrypoint once, unless this machine's self-test for its language has failed. */
export async function runInSandbox(run: SandboxRun): Promise<SandboxOutcome & LeftFiles> {
  const obstacle = await sandboxObstacleFor(run.executor);
  if (!obstacle) {
    // A run with an HTTP grant gets sockets only if this machine can give them.
    const hosts = run.hosts && !(await socketObstacle()) ? run.hosts : undefined;
    return runWithoutSelfTest({ ...run, hosts }, warmPool());
  }
  const message = msg(
    "sandbox_self_test_failed",
    "The sandbox failed its self-test on this machine, so nothing was run. {cause} {remedy}",
    obstacle,
  );
  return { failure: failure("unavailable", message), artifacts: [] };
}
