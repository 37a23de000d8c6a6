import { Readable } from "node:stream";

import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { planFetch, readPacketLines } from "./internal/fetch-plan";
import { advanceHistory } from "./internal/history";
import { uploadPack } from "./internal/upload-pack";

export const fetchMarketplace = defineQuery({
  name: "marketplace.fetch",
  summary: "Clone or pull the plugin marketplace with git.",
  permission: "skills.read",
  input: z.object({
    /** The version of git's protocol. */
    version: z.literal([0, 2]),
    /** One request to `git upload-pack`. Without it, the answer says what the server has. */
    request: z.instanceof(Uint8Array).optional(),
  }),
  output: z.custom<Readable>((value) => value instanceof Readable),
  async handle({ version, request }, { db, person }) {
    const lines = request ? readPacketLines(request) : [];
    const head = await advanceHistory(db, person);
    const plan = await planFetch(db, head, lines);
    return uploadPack(db, { head, plan, protocol: `version=${version}`, request });
  },
});
