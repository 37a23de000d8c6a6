import { z } from "zod";

import { liveMachines } from "@/lib/features/system/shared/workers";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { findTryout } from "./internal/tryout-access";
import { messageStatus } from "./shared/tryout-view";

const progressView = z.object({
  status: messageStatus.describe("Of its last message"),
  revision: z.string().describe("Changes whenever the try does"),
  hasWorker: z.boolean().describe("False if no worker is running"),
});
export type TryoutProgress = z.output<typeof progressView>;

export const getTryoutProgress = defineQuery({
  name: "tryouts.getProgress",
  summary: "Learn whether one of your tries has changed, without reading all of it.",
  route: "GET /tryouts/{id}/progress",
  permission: "runs.readOwn",
  input: z.object({ id }),
  output: progressView,
  async handle({ id }, { db, person, authorize }) {
    await authorize(findTryout(db, id, person));
    const [last] = await db.$queryRaw<Omit<TryoutProgress, "hasWorker">[]>`
      SELECT status::text, concat_ws('-', position, status, octet_length(steps)) AS revision
      FROM tryout_messages WHERE tryout_id = ${id} ORDER BY position DESC LIMIT 1`;
    if (!last) throw new Refusal("not_found", notFound(id));
    return { ...last, hasWorker: (await liveMachines(db)).length > 0 };
  },
});
