import { setupScript } from "@/lib/features/agents/plugin/shared/plugin-files";

import { NO_STORE, respond } from "./responses";

/** Public, since the script holds only the server's address. */
export function handlePluginSetup(): Promise<Response> {
  const headers = { ...NO_STORE, "content-type": "text/plain; charset=utf-8" };
  return respond("plugin.setup", async () => new Response(setupScript(), { headers }));
}
