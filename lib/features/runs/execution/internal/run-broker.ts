import { Broker, type BrokerOptions } from "@/lib/engine/capabilities/broker";
import type { Mask } from "@/lib/engine/sandbox/mask";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { database, type Db } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { logFault } from "@/lib/platform/log";
import { writeMessage } from "@/lib/platform/messages/stored";

import { dryRunModeOf } from "../../shared/start-rule";
import { auditScopeOf } from "../../shared/stored-run";
import { createInbox } from "../inbox";
import { retryAfterOutage, withLease } from "../lease";
import type { Claim } from "./claim-run";

export interface RunBrokerOptions extends Pick<BrokerOptions, "state" | "journal" | "approved" | "samples"> {
  /** For the dry runs that make a preview. Only the first records its refused calls. */
  preview?: "first" | "again";
}

/**
 * The broker for a claimed run. It commits each effect and its audit row under the lease before the effect is sent. The
 * audit log gets no SQL or URL path, because those are payloads.
 */
export function createRunBroker(
  { run, lease, credentials }: Claim,
  mask: Mask,
  { preview, ...options }: RunBrokerOptions,
): Broker {
  const { dryRun, version } = run;
  const previewing = Boolean(preview);
  const audit = (tx: Db, action: string, after: JsonObject) =>
    recordAudit(tx, SKILLYARD, action, { ...auditScopeOf(run), after });

  return new Broker({
    ...options,
    manifest: manifestOf(version),
    mode: dryRun || previewing ? dryRunModeOf(version) : "real",
    credentials,
    mask,
    inbox: createInbox(version, run.requester.name),

    async onEffect(effect) {
      // A preview's effects are stored with its approval request.
      if (previewing) return;
      const after = { capability: effect.capability, target: effect.targets.join(", ") };
      let id: bigint | undefined;
      await withLease(lease, async (tx) => {
        if (id && (await tx.effect.count({ where: { id, runId: run.id } }))) return;
        const data = {
          ...effect,
          fields: effect.fields && JSON.stringify(effect.fields),
          runId: run.id,
          performed: !dryRun,
          outcome: dryRun ? null : "unknown",
        } as const;
        ({ id } = await tx.effect.create({ data, select: { id: true } }));
        if (!dryRun) await audit(tx, "runs.effect", { ...after, effect: String(id) });
      });

      // No lease is needed here, because an effect's outcome matters even if its run was cancelled meanwhile.
      return (data) =>
        retryAfterOutage(() =>
          database().$transaction(async (tx) => {
            await tx.effect.updateMany({
              where: { id: id! },
              data: { ...data, error: writeMessage(data.error) },
            });
            const [outcome, refused] = [data.outcome, Object.keys(data.refusals)];
            await audit(tx, "runs.effectOutcome", { ...after, effect: String(id), outcome, refused });
          }),
        )
          // The outcome stays `unknown`. That is no reason to fail a run that has done its work.
          .catch((error: unknown) => logFault(error, { run: run.id }));
    },
    async onRefusal({ capability, targets, action, reason }) {
      if (preview === "again") return;
      await withLease(lease, async (tx) => {
        const refused = { capability, inPreview: previewing };
        await tx.refusedCall.createMany({
          data: { ...refused, reason: writeMessage(reason), runId: run.id, targets, action },
        });
        await recordAudit(tx, SKILLYARD, "runs.effect", {
          ...auditScopeOf(run),
          refusal: "forbidden",
          after: { ...refused, reason: reason.key, target: targets.join(", ") },
        });
      });
    },
  });
}
