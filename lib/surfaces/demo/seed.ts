import { testSandbox } from "@/lib/engine/sandbox/self-test";
import { saveInstanceTimeZone } from "@/lib/platform/kernel/days";
import { readSettings } from "@/lib/platform/settings/settings";

import { runBackdated } from "./backdate";
import { addConnections, fillCatalog, replacePostcodeCheck, startCanary } from "./catalog";
import { addCollections } from "./collections";
import { addCosts } from "./costs";
import { addEvaluations } from "./evaluations";
import { addFavourites } from "./favourites";
import { addFeedback } from "./feedback";
import { reserveHistoryNumbers, writeHistory } from "./history";
import { addHolders } from "./holders";
import type { DemoInbox } from "./inbox";
import { writePastEvents } from "./past-events";
import { addFinanceGroup, addTeam } from "./people";
import { addProposal } from "./proposals";
import { addRefundPolicy, addRefundRuns } from "./refunds";
import { addSkillAudits } from "./reports";
import { routeSamples, runSamples, waitUntilIdle } from "./samples";
import { addSchedules, addPendingApprovals, runChains, shareAndInvite } from "./today";
import { addTryout } from "./tryouts";

interface SeedOptions {
  password: string;
  salesUrl: string;
  inbox: DemoInbox;
  signal: AbortSignal;
  /** Called after the past is written, since a worker's own records must be dated today. */
  startWorker: () => Promise<void>;
}

/** Fills an empty instance. */
export async function seed({ password, salesUrl, inbox, signal, startWorker }: SeedOptions): Promise<void> {
  const inThePast: typeof runBackdated = (days, work) => {
    signal.throwIfAborted();
    return runBackdated(days, work);
  };
  const sandbox = await testSandbox(readSettings().home);
  await saveInstanceTimeZone();
  const team = await inThePast(90, () => addTeam(password));
  await inThePast(89, () => addConnections(team, salesUrl, inbox));
  await inThePast(88, () => fillCatalog(team, signal));
  await inThePast(87, () => addFinanceGroup(team));
  await inThePast(30, () => replacePostcodeCheck(team));
  await inThePast(20, () => addCollections(team));
  await addFavourites(team);
  await inThePast(10, () => startCanary(team));

  await inThePast(9, () => addCosts(team));
  await inThePast(4, () => addFeedback(team));
  await addTryout(team);
  await inThePast(2, async () => {
    await addHolders(team);
    await addEvaluations(team);
  });

  await reserveHistoryNumbers();
  await shareAndInvite(team);
  await addProposal(team);
  const routes = await routeSamples(team);
  if (sandbox.python) {
    // There is no sandbox. Create the requests first, since they are refused once a worker has reported that.
    await addRefundPolicy(team);
    await addPendingApprovals(team, inbox);
    await writeHistory(team, routes, new Map());
    await startWorker();
  } else {
    await startWorker();
    await writeHistory(team, routes, await runSamples(team, routes, signal));
    await runChains(team, signal);
    await addSchedules(team, signal);
    await addRefundPolicy(team);
    await addRefundRuns(team, signal);
    await addPendingApprovals(team, inbox);
  }
  await writePastEvents();
  await addSkillAudits(team, signal);
  await waitUntilIdle(signal);
}
