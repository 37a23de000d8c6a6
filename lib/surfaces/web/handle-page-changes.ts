import { setTimeout as sleep } from "node:timers/promises";

import { z } from "zod";

import { isDraining } from "@/lib/platform/draining";
import { asRefusal, invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { fieldErrors } from "@/lib/platform/errors/zod-errors";
import { decodeBody, parseBody } from "@/lib/platform/json/json-body";
import { execute } from "@/lib/platform/kernel/execute";
import { actorOfRequest } from "@/lib/surfaces/rest/request-actor";
import { ORDINARY_BODY, readBodyBytes } from "@/lib/surfaces/rest/request-body";
import { respond } from "@/lib/surfaces/rest/responses";
import { OPERATIONS } from "@/lib/surfaces/rest/routes";

import { digestOfResults, type PageReads, pageReads } from "./page-reads";

/** A query that is posted, such as one that asks a model, is never what a page is drawn from. */
const QUERIES = new Map(
  OPERATIONS.filter(({ kind, route }) => kind === "query" && !route?.startsWith("POST")).map((each) => [
    each.name,
    each,
  ]),
);
/** A page that is slow to read is read less often. */
const REST_PER_READ = 10;

const question = pageReads.extend({ waitSeconds: z.number().min(0).max(60) });

/** Waits until what a page shows has changed. It answers only whether it has, and the page then draws itself again. */
export function handlePageChanges(request: Request): Promise<Response> {
  return respond("console.changes", async () => {
    const body = parseBody(decodeBody(await readBodyBytes(request, ORDINARY_BODY), ORDINARY_BODY));
    const { data: asked, error } = question.safeParse(body);
    if (error) throw invalidInput(fieldErrors(error));
    const deadline = Date.now() + asked.waitSeconds * 1000;
    while (!request.signal.aborted && !isDraining()) {
      const began = Date.now();
      if (await hasChanged(request, asked)) return { hasChanged: true };
      const restMs = Math.max(asked.seconds * 1000, REST_PER_READ * (Date.now() - began));
      if (Date.now() + restMs > deadline) break;
      await sleep(restMs, null, { signal: request.signal }).catch(() => {});
    }
    return { hasChanged: false };
  });
}

/** A refusal counts as a change. The reader is looked up each time, since their rights may end during the wait. */
async function hasChanged(request: Request, { reads, digest }: PageReads): Promise<boolean> {
  const actor = await actorOfRequest(request, true);
  if (actor.kind !== "person" || actor.token) return true;
  const results: unknown[] = [];
  for (const { operation, input } of reads) {
    const query = QUERIES.get(operation);
    // The page made this call by itself, so a refusal is not the user's attempt.
    const result =
      query && (await execute(query, actor, input, { recordRefusal: async () => {} }).catch(asRefusal));
    if (!query || result instanceof Refusal) return true;
    results.push(result);
  }
  return digestOfResults(results) !== digest;
}
