import { digestOf } from "@/lib/base/digest";
import { newId } from "@/lib/base/ids";
import type { JsonObject } from "@/lib/base/json";
import { prepareInput } from "@/lib/bundle/prepare-input";
import type { Transaction } from "@/lib/infra/database";
import { liveMachines } from "@/lib/infra/workers";
import type { Person } from "@/lib/kernel/actor";
import { manifestOf, type StoredVersion } from "@/lib/registry/versions";

import { noPreview } from "./approval-rule";
import { openApproval } from "./open-approval";
import { queueRun } from "./queue-run";
import { storeInputFiles } from "./run-files";
import { toRunView } from "./run-view";
import { dryModeOf, needsApproval, startObstacle } from "./start-rule";
import { unsafeGetRun } from "./stored-run";

export interface RunRequest {
  version: StoredVersion;
  pinned: boolean;
  input: JsonObject;
  /** The bytes of files that `input` only refers to, since a deprecated skill's schema took them in. */
  sentFiles?: Map<string, Uint8Array>;
  dryRun: boolean;
  taskId?: string | null;
  routeId?: string;
  redirectedFrom?: string | null;
  /** The run that this one is the fallback of, and how many such lie above it. */
  parentId?: string;
  depth?: number;
  idempotencyKey?: string;
  requestDigest?: string;
}

/** Makes a run, for a mutation to return. One that needs approval is first queued for its preview, if it can have one. */
export async function requestRun(
  tx: Transaction,
  requester: Person,
  { version, sentFiles, ...request }: RunRequest,
) {
  const obstacle = await startObstacle(tx, requester, version, request.pinned, request.input);
  if (obstacle) throw obstacle;
  const { inputSchema } = manifestOf(version);
  const { input, adjustments, contents } = prepareInput(inputSchema, request.input);
  const inputDigest = digestOf(input);

  const id = newId("run");
  const isGated = needsApproval(version, request.dryRun);
  const whyNoPreview = isGated && (await previewObstacle(tx, version));
  const status = whyNoPreview ? "waiting_approval" : "queued";
  await tx.run.createMany({
    data: {
      ...request,
      id,
      input: JSON.stringify(input),
      inputDigest,
      adjustments: JSON.stringify(adjustments),
      status,
      previewing: isGated && !whyNoPreview,
      skillId: version.skillId,
      versionId: version.id,
      requesterId: requester.id,
      tokenId: requester.token?.id,
    },
  });
  await storeInputFiles(tx, requester, {
    runId: id,
    schema: inputSchema,
    input,
    contents: new Map([...contents, ...(sentFiles ?? [])]),
  });
  if (whyNoPreview) await openApproval(tx, { id, version, input }, noPreview(whyNoPreview));
  else await queueRun(tx, { id, version, input });
  return {
    result: toRunView(await unsafeGetRun(tx, id)),
    audit: {
      target: id,
      after: {
        status,
        needsApproval: isGated,
        version: version.number,
        dryRun: request.dryRun,
        inputDigest,
        ...(request.redirectedFrom && { redirectedFrom: request.redirectedFrom }),
      },
    },
  };
}

async function previewObstacle(tx: Transaction, version: StoredVersion): Promise<string | null> {
  if (dryModeOf(version) === "withheld")
    return "Its risk was raised by hand, so none of it is tried before approval.";
  return (await liveMachines(tx)).length > 0 ? null : "No worker was running to make the dry run.";
}
