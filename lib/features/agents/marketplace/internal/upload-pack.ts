import { once } from "node:events";
import { PassThrough, type Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

import pLimit from "p-limit";

import { Git, isolatedEnv } from "@/lib/engine/bundle/git/git-program";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { type FetchPlan, invalidGitRequest } from "./fetch-plan";
import { type Commit, encodeCommit } from "./history";
import { importObjects, initRepository, PARTIAL_PACKING, setMainBranch } from "./scratch-repository";

/** These bound the processes and the disk in use. A pull never waits behind clones. */
const [clones, pulls] = [pLimit(4), pLimit(16)];
/** A client that reads nothing for this long loses its place. */
const IDLE_MS = 60_000;

const CONFIG = { ...PARTIAL_PACKING, "uploadpack.allowReachableSHA1InWant": "true" };

interface Exchange {
  head: Commit;
  plan: FetchPlan | null;
  protocol: string;
  /** Left out for the first request, which asks what the server has. */
  request?: Uint8Array;
}

/** git's answer, as it is written. Rejects if git can't start to give one. */
export async function uploadPack(db: Db, { head, plan, protocol, request }: Exchange): Promise<Readable> {
  const answer = new PassThrough();
  const stop = new AbortController();
  answer.once("close", () => stop.abort());
  const relay = async (output: Readable) => {
    const idle = setTimeout(() => answer.destroy(), IDLE_MS);
    output.on("data", () => idle.refresh());
    await pipeline(output, answer, { end: false }).finally(() => clearTimeout(idle));
  };
  const finished = (plan && !plan.isIncremental ? clones : pulls)(() =>
    withTempFolder(async ({ folder }) => {
      const env = { ...isolatedEnv(folder, CONFIG), GIT_PROTOCOL: protocol };
      const git = new Git(folder, { env, detached: true }, stop.signal);
      await initRepository(folder);
      if (plan) await importObjects(db, git, plan.objects, plan.commits.map(encodeCommit));
      await setMainBranch(folder, encodeCommit(head));
      const mode = request ? [] : ["--advertise-refs"];
      await git.read(["upload-pack", "--stateless-rpc", "--strict", ...mode, folder], relay, request);
    }),
  );
  await Promise.race([finished, once(answer, "readable")]).catch((error: unknown) => {
    throw explain(error, plan === null && request !== undefined);
  });
  // From here on, git tells the client of its own errors.
  void finished.catch(() => {}).finally(() => answer.end());
  return answer;
}

/** Rewords the git runner's refusals, which are written for publishing. */
function explain(error: unknown, isRequestAtFault: boolean): unknown {
  if (!(error instanceof Refusal)) return error;
  if (error.reason.key !== "git_not_installed") return isRequestAtFault ? invalidGitRequest() : error;
  return new Refusal(
    "unavailable",
    msg(
      "marketplace_needs_git",
      "The marketplace needs git on the Skillyard server. Ask an admin to install it.",
    ),
  );
}
