import { withinDeadline } from "@/lib/base/deadline";
import { digestOf } from "@/lib/base/digest";
import { messageOf } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { JsonObject } from "@/lib/base/json";
import { renderText } from "@/lib/base/template";
import { prepareInput } from "@/lib/bundle/prepare-input";
import { databaseNow, type Transaction } from "@/lib/infra/database";
import type { Person } from "@/lib/kernel/actor";
import { manifestOf, type StoredVersion } from "@/lib/registry/versions";

import { approvalDigest } from "./approval-rule";
import { queueRun } from "./queue-run";
import { storeInputFiles } from "./run-files";
import { toRunView } from "./run-view";
import { needsApproval, startObstacle } from "./start-rule";
import { unsafeGetRun } from "./stored-run";

const MAX_SUMMARY_LENGTH = 500;

export interface RunRequest {
  version: StoredVersion;
  pinned: boolean;
  input: JsonObject;
  /** The bytes of files that `input` only refers to, since a deprecated skill's schema took them in. */
  sentFiles?: Map<string, Uint8Array>;
  dryRun: boolean;
  taskId?: string | null;
  redirectedFrom?: string | null;
  /** The run that this one is the fallback of, and how many such lie above it. */
  parentId?: string;
  depth?: number;
  idempotencyKey?: string;
  requestDigest?: string;
}

/** Makes a run, queued or waiting for approval, for a mutation to return. */
export async function requestRun(
  tx: Transaction,
  requester: Person,
  { version, sentFiles, ...request }: RunRequest,
) {
  const obstacle = await startObstacle(tx, requester, version, request.pinned, request.input);
  if (obstacle) throw obstacle;
  const { inputSchema, grants, approval } = manifestOf(version);
  const { input, adjustments, contents } = prepareInput(inputSchema, request.input);
  const inputDigest = digestOf(input);

  const id = newId("run");
  const status = needsApproval(version, request.dryRun) ? "waiting_approval" : "queued";
  await tx.run.createMany({
    data: {
      ...request,
      id,
      input: JSON.stringify(input),
      inputDigest,
      adjustments: JSON.stringify(adjustments),
      status,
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
  if (status === "queued") {
    await queueRun(tx, { id, version, input });
  } else {
    await tx.approval.createMany({
      data: {
        runId: id,
        digest: approvalDigest({ run: id, content: version.digest, input, grants }),
        summary: approval.summary && summarize(approval.summary, input),
        expiresAt: new Date((await databaseNow(tx)).getTime() + approval.expiresInSeconds * 1000),
      },
    });
  }
  return {
    result: toRunView(await unsafeGetRun(tx, id)),
    audit: {
      target: id,
      after: {
        status,
        version: version.number,
        dryRun: request.dryRun,
        inputDigest,
        ...(request.redirectedFrom && { redirectedFrom: request.redirectedFrom }),
      },
    },
  };
}

function summarize(template: string, input: JsonObject): string {
  try {
    const sentence = withinDeadline(() => renderText(template, { input }));
    const shown =
      sentence.length > MAX_SUMMARY_LENGTH ? `${sentence.slice(0, MAX_SUMMARY_LENGTH)}… (cut)` : sentence;
    return shown.replace(/[\0\p{Cs}]/gu, "\uFFFD");
  } catch (error) {
    return `The skill's summary could not be filled in: ${messageOf(error)}`;
  }
}
