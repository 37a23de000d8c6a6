import { Refusal } from "@/lib/base/errors";
import { SKILLYARD } from "@/lib/kernel/actor";
import { recordAudit } from "@/lib/kernel/audit";
import type { CapabilityHost } from "@/lib/sandbox/broker";

import { planInboxSend } from "./inbox-send";
import { type Lease, underLease } from "./lease";
import { auditScopeOf, type StoredRun } from "./stored-run";

/** Carries out a run's calls. An effect, its record and its audit row commit together, and only under the lease. */
export function capabilityHost(run: StoredRun, lease: Lease): CapabilityHost {
  return {
    perform: (capability, args) =>
      underLease(lease, async (tx) => {
        if (capability !== "inbox.send")
          throw new Refusal("unavailable", `This server doesn't provide ${capability}.`);
        const { target, reply, perform } = await planInboxSend(tx, run, args);
        const effect = { capability, target, performed: !run.dryRun };
        await tx.effect.createMany({ data: { runId: run.id, ...effect } });
        if (effect.performed) {
          await perform();
          await recordAudit(tx, SKILLYARD, "runs.effect", {
            ...auditScopeOf(run),
            after: { capability, target },
          });
        }
        return reply;
      }),

    recordDenial: (capability) =>
      underLease(lease, (tx) =>
        recordAudit(tx, SKILLYARD, "runs.effect", {
          ...auditScopeOf(run),
          refusal: "forbidden",
          after: { capability },
        }),
      ),
  };
}
