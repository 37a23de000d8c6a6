import { Journal } from "@/lib/engine/capabilities/approval/journal";
import type { JournalEntry } from "@/lib/engine/capabilities/approval/journal-entry";
import type { RunLog } from "@/lib/engine/sandbox/run-log";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { inMemory } from "@/lib/platform/files/content";
import { stringifyJson } from "@/lib/platform/json/json";
import { decodeText } from "@/lib/platform/text/text";

import { loadChainPackages } from "../../packages/shared/chain-packages";
import { loadApprovedPackages, resolutionsOf } from "../../packages/shared/recorded-resolutions";
import { mayNeedApproval } from "../../shared/start-rule";
import { withSnippetFile } from "../../snippets/shared/snippet-execution";
import type { Execution } from "../attempts";
import { withLease } from "../lease";
import type { Claim } from "./claim-run";
import { createRunBroker, type RunBrokerOptions } from "./run-broker";

/** Larger files are not searched for ids. They can't change between a preview and its run. */
const MAX_SEARCHED_FILE_BYTES = 2_000_000;

export function createExecution(
  claim: Claim,
  { log, signal, ...options }: RunBrokerOptions & { log: RunLog; signal: AbortSignal },
): Execution {
  const { run, files, contents, credentials, lease } = claim;
  const { journal } = options;
  // A rule that allows a step without a dry run must not replace the packages that were approved for its chain.
  const defersToChain =
    run.trigger === "step" && run.approval?.rule?.decision === "allow" && !run.approval.preview.complete;
  const approvedPackages = defersToChain ? undefined : run.approval?.preview.packages;
  const manifest = manifestOf(run.version);
  return {
    ...(run.isSnippet ? withSnippetFile(manifest, files, run.input) : { manifest, files }),
    // A retry must not change the input that a rule or a person has judged.
    risk: run.approval || mayNeedApproval(run.version) ? "high" : run.version.risk,
    contents,
    spool: claim.spool,
    workspace: claim.workspace,
    input: run.input,
    broker: createRunBroker(claim, log.mask, options),
    secrets: credentials.secrets,
    resolutions: resolutionsOf(run.versionId),
    approvedPackages: approvedPackages && (() => loadApprovedPackages(run.versionId, approvedPackages)),
    approvedByChain: (requests) => loadChainPackages(run, requests),
    log,
    signal,
    onUsage: claim.onUsage,
    moment: journal && run.approval ? () => journal.moment : undefined,
    firstAttempt: run.attempts + 1,
    async onRetry(attempts) {
      if (options.preview) return;
      journal?.startAttempt();
      await withLease(lease, (tx) => tx.run.updateMany({ where: { id: run.id }, data: { attempts } }));
    },
  };
}

export function createJournal(
  { run, files, contents, workspace = [] }: Claim,
  past: JournalEntry[],
  isDry: boolean,
): Journal {
  const startsWith = () =>
    [
      ...files.map(({ bytes }) => inMemory(bytes)),
      ...workspace.map(({ content }) => content),
      ...contents.values(),
    ]
      .filter(({ size }) => size <= MAX_SEARCHED_FILE_BYTES)
      .map((content) => decodeText(content.read()))
      .concat(stringifyJson(run.input))
      .join("\n");
  return new Journal(past, { isDry, startsWith });
}
