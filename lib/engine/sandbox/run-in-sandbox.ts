import { msg } from "@/lib/platform/messages/message";

import { failure } from "./failure";
import { socketObstacle } from "./network/test-sockets";
import { withGateway } from "./network/with-gateway";
import type { SandboxOutcome } from "./outcome";
import { type LeftFiles, type SandboxRun, runWithoutSelfTest } from "./run-jailed";
import { sandboxObstacleFor } from "./self-test";

export type { LeftFiles, SandboxOutcome, SandboxRun };

/** Runs a skill's entrypoint once, unless this machine's self-test for its language has failed. */
export async function runInSandbox({
  hosts,
  ...run
}: SandboxRun & {
  /** For a run with an HTTP grant. It gets sockets if this machine can give them. */
  hosts?: string[];
}): Promise<SandboxOutcome & LeftFiles> {
  const obstacle = await sandboxObstacleFor(run.executor);
  if (!obstacle && hosts && !(await socketObstacle()))
    return withGateway(hosts, (gateway) => runWithoutSelfTest({ ...run, gateway }));
  if (!obstacle) return runWithoutSelfTest(run);
  const message = msg(
    "sandbox_self_test_failed",
    "The sandbox failed its self-test on this machine, so nothing was run. {cause} {remedy}",
    obstacle,
  );
  return { failure: failure("unavailable", message), artifacts: [] };
}
