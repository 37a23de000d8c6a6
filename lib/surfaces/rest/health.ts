import { isDatabaseUp } from "@/lib/platform/database/database";
import { isDraining } from "@/lib/platform/draining";

import { NO_STORE, respond } from "./responses";

export function handleHealth(): Promise<Response> {
  return respond("ready", async () => {
    const ready = !isDraining() && (await isDatabaseUp());
    return Response.json({ ready }, { status: ready ? 200 : 503, headers: NO_STORE });
  });
}
