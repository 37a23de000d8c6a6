import { prepareAnyInput } from "@/lib/engine/thread/large-json";
import { chooseFirstStep } from "@/lib/features/approvals/shared/first-step";
import { openApproval } from "@/lib/features/approvals/shared/open-approval";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
import { type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { checkRunsAreOpen } from "@/lib/platform/kernel/closed";

import { pinStepVersions } from "../chains/pins";
import type { StepRecord } from "../chains/progress";
import { backlogObstacle } from "../internal/backlog";
import { checkInputFiles, storeInputFiles } from "../internal/run-files";
import { toRunView } from "../shared/run-view";
import { startObstacle } from "../shared/start-rule";
import type { Pins } from "../shared/stored-fields";
import { describeNewRun, type StoredRun, unsafeGetDetailedRun } from "../shared/stored-run";
import { isForSnippet } from "../snippets/shared/snippet-version";
import { bindNewRun } from "../workspaces/shared/bind-workspace";

export interface RunRequest {
  version: StoredVersion;
  pinned: boolean;
  input: JsonObject;
  /** The bytes of files that `input` refers to by hash, after a redirect from a deprecated skill. */
  sentFiles?: Map<string, Uint8Array>;
  dryRun: boolean;
  trigger?: StoredRun["trigger"];
  taskId?: string | null;
  /** Whether it starts in its task's workspace. */
  workspace?: boolean;
  routeId?: string;
  /** The requester's text for the approver. Empty means none. */
  reason?: string | null;
  isFirstTry?: boolean;
  redirectedFrom?: string | null;
  /** For a step or a fallback: the run that starts it, and how deeply it is nested. */
  parentId?: string;
  depth?: number;
  stepId?: string;
  originId?: string;
  /** For a repeat: the original run. */
  repeatOf?: string | null;
  scheduleId?: string | null;
  /** For a nested chain, whose versions were pinned with the outer chain's. */
  pins?: Pins;
  /** For a resumed chain: the chain that stopped, and the steps that are reused. */
  resumedFrom?: string;
  reusedSteps?: StepRecord[];
  idempotencyKey?: string;
  requestDigest?: string;
}

/** The fields that a step or a fallback inherits from its parent. */
export function childRunFields(parent: StoredRun) {
  const { id, depth, originId, repeatOf, dryRun, taskId, scheduleId, reason } = parent;
  const workspace = parent.workspaceId !== null;
  return {
    parentId: id,
    depth: depth + 1,
    originId,
    repeatOf,
    dryRun,
    taskId,
    scheduleId,
    reason,
    workspace,
  };
}

/** Creates a run, and returns a mutation's result and audit row. */
export async function requestRun(tx: Db, requester: Person, request: RunRequest) {
  // A fallback is exempt, because its parent was already admitted.
  const obstacle = request.trigger === "fallback" ? null : await backlogObstacle(tx, requester);
  if (obstacle) throw obstacle;
  const { id, row, hasFiles, audit } = await createRun(tx, requester, request);
  const run =
    row.status !== "queued" || hasFiles
      ? await unsafeGetDetailedRun(tx, id)
      : await describeNewRun(tx, row, request.version, requester);
  return { result: toRunView(run), audit };
}

/** Makes every check that can refuse a run, and returns the prepared input, files and pins. */
export async function checkRequest(tx: Db, requester: Person, request: RunRequest) {
  const { version, sentFiles = [], reusedSteps = [] } = request;
  const obstacle = await startObstacle(tx, requester, version, request.pinned, request.input);
  if (obstacle) throw obstacle;
  const { inputSchema, chain } = manifestOf(version);
  const {
    input,
    adjustments,
    contents,
    digest: inputDigest,
  } = await prepareAnyInput(inputSchema, request.input);
  const files = await checkInputFiles(
    tx,
    requester,
    inputSchema,
    input,
    new Map([...contents, ...sentFiles]),
  );
  const done = reusedSteps.map(({ id }) => id);
  const pins = chain && (request.pins ?? (await pinStepVersions(tx, requester, { ...request, done })));
  return { input, inputDigest, adjustments, files, pins };
}

/**
 * Any refusal comes before anything is stored. A run that needs approval is queued for its preview first, if it can
 * have one.
 */
export async function createRun(tx: Db, requester: Person, asked: RunRequest) {
  await checkRunsAreOpen(tx);
  const { input, inputDigest, adjustments, files, pins } = await checkRequest(tx, requester, asked);
  const { version, sentFiles: _, reusedSteps = [], workspace, ...request } = asked;
  const binding =
    workspace &&
    (await bindNewRun(tx, { ...request, requesterId: requester.id, namespace: version.skill.namespace }));
  const id = newId("run");
  const reason = request.reason || null;
  const { redirectedFrom } = request;
  const first = request.dryRun
    ? "run"
    : await chooseFirstStep(tx, requester, { version, redirectedFrom, input, pins });
  const asksAtOnce = typeof first === "object";
  const row = await tx.run.create({
    data: {
      ...request,
      ...binding,
      id,
      input: stringifyJson(input),
      inputDigest,
      reason,
      adjustments: stringifyJson(adjustments),
      isRouted: Boolean(request.routeId),
      isSnippet: isForSnippet(version),
      originId: request.originId ?? id,
      pins: pins && stringifyJson(pins),
      status: asksAtOnce ? "waiting_approval" : "queued",
      kind: first === "preview" ? "preview" : pins ? "chain" : "skill",
      skillId: version.skillId,
      versionId: version.id,
      requesterId: requester.id,
      tokenId: requester.token?.id,
      client: requester.client,
    },
  });
  await storeInputFiles(tx, id, files);
  if (reusedSteps.length > 0)
    await tx.chainStep.createMany({ data: reusedSteps.map((record) => ({ ...record, chainId: id })) });
  const { status, digest } = asksAtOnce
    ? await openApproval(tx, { id }, first)
    : ({ status: "queued", digest: null } as const);
  return {
    id,
    status,
    row,
    hasFiles: files.placed.size > 0,
    audit: {
      target: id,
      namespace: version.skill.namespace,
      skill: version.skillId,
      after: {
        status,
        needsApproval: first === "preview" || digest !== null,
        version: version.number,
        dryRun: request.dryRun,
        inputDigest,
        ...(isForSnippet(version) && { snippet: input.language }),
        ...(digest && { digest }),
        ...(redirectedFrom && { redirectedFrom }),
        ...(binding && { workspace: true }),
        ...(requester.tokenMaker && { tokenMaker: requester.tokenMaker.email }),
      },
    },
  };
}
