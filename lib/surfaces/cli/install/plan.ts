// Asks the server what belongs in a folder. Files are removed on its word, so an answer of any other shape is an error.

import * as z from "zod/mini";

import { SetupError } from "@/lib/platform/errors/errors";

import type { Api } from "../api";
import { holdingsOf, jsonBody, toExact } from "./holdings";
import { type ExactVersion, folderName, isSameVersion, referenceOf, type SkillsFolder } from "./records";

const TIMEOUT_MS = 30_000;

const text = z.string();
const exact = { skill: text, version: text, digest: text, versionId: text };
const planned = z.object({
  ...exact,
  folder: folderName,
  risk: text,
  needs: z.array(text),
  deprecated: z.boolean(),
  replacement: z.nullable(text),
});
const answer = z.object({
  wanted: z.array(z.object({ skill: z.nullable(text), problem: z.nullable(text) })),
  collections: z.array(z.object({ id: text, askedAs: z.nullable(text), members: z.array(text) })),
  skills: z.array(planned),
  leftOut: z.array(z.object({ skill: text, reason: text })),
  copies: z.array(
    z.object({ ...exact, recall: z.nullable(z.object({ reason: text, note: z.nullable(text) })) }),
  ),
  replacements: z.array(planned),
});

export type PlannedVersion = z.output<typeof planned>;
type Copy = ExactVersion & { versionId?: string };

export interface PlanRequest {
  wanted: string[];
  collections: string[];
  required: boolean;
}

export type Plan = Awaited<ReturnType<typeof requestPlan>>;

export async function requestPlan(api: Api, folder: SkillsFolder, request: PlanRequest) {
  const { route, report } = holdingsOf(folder);
  const locked = [...folder.locked]
    .filter(([name, entry]) => !isSameVersion(folder.receipts.get(name), entry))
    .map(([, entry]) => toExact(entry));
  const { data } = answer.safeParse(
    await api(`POST ${route}/plan`, {
      body: jsonBody({ ...report, ...request, locked }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }),
  );
  if (data?.wanted.length !== request.wanted.length)
    throw new SetupError("The server's answer is not Skillyard's. Check SKILLYARD_URL. Nothing was changed.");

  const bySkill = (versions: PlannedVersion[]) => new Map(versions.map((each) => [each.skill, each]));
  const copies = new Map(data.copies.map((each) => [referenceOf(each), each]));
  /** The server's record of a copy, if the copy came from this server and the user may still see it. */
  const recordOf = (copy: Copy | undefined) => {
    const found = copy && copies.get(referenceOf(copy));
    const isSame =
      found && found.digest === copy.digest && found.versionId === (copy.versionId ?? found.versionId);
    return isSame ? found : undefined;
  };
  return {
    wanted: data.wanted,
    collections: data.collections,
    skills: bySkill(data.skills),
    replacements: bySkill(data.replacements),
    leftOut: new Map(data.leftOut.map(({ skill, reason }) => [skill, reason])),
    /** Whether the server has these files under this version, wherever the copy came from. */
    has: (copy: ExactVersion) => recordOf(toExact(copy)) !== undefined,
    isFromHere: (copy: Copy) => recordOf(copy) !== undefined,
    /** Why the server has recalled a copy. Undefined unless it says so. */
    recallOf(copy: Copy | undefined): string | undefined {
      const recall = recordOf(copy)?.recall;
      if (!recall) return undefined;
      return recall.note ? `${recall.reason.replace(/\.$/, "")}: ${recall.note}` : recall.reason;
    },
  };
}
