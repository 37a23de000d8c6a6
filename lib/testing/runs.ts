import { inspectMachine } from "@/lib/engine/sandbox/inspect-machine";
import type { Machine } from "@/lib/engine/sandbox/machine";
import { decideRun } from "@/lib/features/approvals/decide-run";
import { endPreview } from "@/lib/features/approvals/shared/open-approval";
import { setConnection } from "@/lib/features/connections/set-connection";
import { setSecret } from "@/lib/features/connections/set-secret";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { notifyParentChain } from "@/lib/features/runs/chains/advance-chain";
import { claimRun } from "@/lib/features/runs/execution/internal/claim-run";
import { withLease } from "@/lib/features/runs/execution/lease";
import { requestRun } from "@/lib/features/runs/lifecycle/create-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";
import { startRun } from "@/lib/features/runs/start-run";
import { recordHeartbeat } from "@/lib/features/system/shared/workers";
import { database } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import { COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { verbatim } from "@/lib/platform/messages/message";

import { echoSkill, type Files } from "./files";
import { addPerson } from "./people";
import { addLiveSkill, readRun, work } from "./skills";

export function addConnection(name: string, url: string, namespace = "default") {
  return execute(setConnection, COMMAND_LINE, { namespace, name, url });
}

export function addSecret(name: string, value: string, namespace = "default") {
  return execute(setSecret, COMMAND_LINE, { namespace, name, value });
}

let machine: Promise<Machine> | undefined;

/** Says that this machine has a worker. The test still does that worker's jobs itself, with `work`. */
export async function announceThisMachine(changes: Partial<Machine> = {}): Promise<void> {
  await recordHeartbeat(database(), "wrk_test", {
    ...(await (machine ??= inspectMachine("/var/lib/skillyard"))),
    ...changes,
  });
}

/** A skill whose `main(request)` is this Python. */
export function pythonSkill(fields: object, code: string): Files {
  const body = code.replace(/^(?=.)/gm, "    ");
  return {
    "skill.json": JSON.stringify({ name: "probe", description: "Tries something.", ...fields }),
    "executor.py": `import skillyard\ndef main(request):\n${body}\n`,
  };
}

/** A skill whose function is this JavaScript. */
export function nodeSkill(fields: object, code: string): Files {
  return echoSkill(
    fields,
    `export async function main(input, { db, mail, webhook, inbox, llm }) { ${code} }`,
  );
}

/** Takes a high-risk run through its preview, to where it waits for approval. */
export async function preview(requester: Person, skill: string, input: JsonObject = {}): Promise<RunView> {
  await announceThisMachine();
  // Not through `startRun`, which would wait for a worker to do this.
  const { result } = await database().$transaction(async (tx) =>
    requestRun(tx, requester, {
      version: (await unsafeFindVersion(tx, skill))!,
      pinned: false,
      input,
      dryRun: false,
    }),
  );
  return work(result);
}

/**
 * Ends a queued preview with a stated result, and starts no sandbox. By default it is complete and has no effects. For
 * a run that goes on to have effects, make the real preview with `work`.
 */
export async function givePreview({ id }: { id: string }, stated: Partial<Preview> = {}): Promise<RunView> {
  const claim = await claimRun(id);
  if (claim?.run.kind !== "preview") throw new Error(`${id} was not queued for its preview.`);
  await withLease(claim.lease, (tx) =>
    endPreview(tx, claim.run, { complete: true, reason: null, effects: [], ...stated }),
  );
  await notifyParentChain(claim.run);
  return readRun(id);
}

async function approveAsNewApprover(run: RunView, beyondPreview: boolean): Promise<RunView> {
  const decision = { id: run.id, digest: run.approval!.digest, decision: "approve", beyondPreview } as const;
  return execute(decideRun, await addPerson("approver"), decision);
}

export async function approveAndRun(run: RunView, { beyondPreview = false } = {}): Promise<RunView> {
  return work(await approveAsNewApprover(run, beyondPreview));
}

/** Ends a queued preview as incomplete, without running it, and approves all that the skill is granted. */
export async function approveUnpreviewed(run: { id: string }): Promise<RunView> {
  return approveAsNewApprover(
    await givePreview(run, { complete: false, reason: verbatim("Not made.") }),
    true,
  );
}

/** Publishes a skill, and returns what runs it to its end: if need be, with all that it is granted approved. */
export async function runnerOf(files: Files) {
  const [skill, operator] = [await addLiveSkill(files), await addPerson("operator")];
  return async (input: JsonObject = {}, { dryRun = false } = {}) => {
    const run = await execute(startRun, operator, { skill, input, dryRun });
    if (run.previewing) return work(await approveUnpreviewed(run));
    return run.approval ? approveAndRun(run, { beyondPreview: true }) : work(run);
  };
}

/** Small skills for chains to be made of, in the namespace `default`. */
export async function addStepSkills(): Promise<void> {
  await addLiveSkill(pythonSkill({ name: "echo" }, "return request"));
  await addLiveSkill(pythonSkill({ name: "broken" }, "raise ValueError('It broke')"));
  await addLiveSkill(
    pythonSkill(
      { name: "sender", permissions: { allow: ["inbox.send"] } },
      'skillyard.inbox.send(request["to"], request["text"])\nreturn "sent"',
    ),
  );
}
