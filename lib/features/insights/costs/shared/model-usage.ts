import { currentMeter, type Meter, withMeter } from "@/lib/engine/model/meter";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { logFault } from "@/lib/platform/log";

import { withinBudget } from "../internal/within-budget";
import { recordCall, type UsageScope } from "./record-call";

type ScopedMeter = Meter & { scope?: UsageScope };

/**
 * Records every model call that `work` makes. Once the namespace's budget is used up, each call throws a `ModelError`
 * instead. To refuse before any work starts, ask `budgetObstacle`.
 *
 * Inside another scope, this one replaces it, and inherits only its person and client.
 */
export function withModelUsage<Result>(given: UsageScope, work: () => Promise<Result>): Promise<Result> {
  const outer = (currentMeter() as ScopedMeter | undefined)?.scope;
  const scope = { personId: outer?.personId, client: outer?.client, ...given };
  const meter: ScopedMeter = {
    scope,
    admit: (maxTokens, signal, call) =>
      scope.namespace ? withinBudget(scope.namespace, maxTokens, signal, call) : call(),
    // The answer has been paid for, so a failure to count it is no reason to lose it.
    record: (call) => recordCall(database(), scope, call).catch(logFault),
  };
  return withMeter(meter, work);
}

/** Names the person for whom `work` embeds texts or routes a request. Each of those says itself who pays. */
export function onBehalfOf<Result>({ id, client }: Person, work: () => Promise<Result>): Promise<Result> {
  return withModelUsage({ purpose: "embedding", namespace: null, personId: id, client }, work);
}
