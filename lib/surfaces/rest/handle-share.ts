import { getSharedArchive } from "@/lib/features/agents/get-shared-archive";
import { getSharedIndex } from "@/lib/features/agents/get-shared-index";
import { Refusal } from "@/lib/platform/errors/errors";
import { ANONYMOUS } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { NO_STORE, respond } from "./responses";

const PATH = /^\/share\/(\w+)(?:\/\.well-known\/agent-skills\/(?:(index\.json)|([a-z0-9-]+)\.zip)|\/?)$/;

/** Handles /share. */
export function handleShare(request: Request): Promise<Response> {
  return respond("share", async () => {
    const [, secret, index, name] = PATH.exec(new URL(request.url).pathname) ?? [];
    if (!secret) throw new Refusal("not_found", msg("route_not_found", "There is no such route."));
    if (name) return execute(getSharedArchive, ANONYMOUS, { secret, name });
    const listed = await execute(getSharedIndex, ANONYMOUS, { secret });
    if (index) return listed;
    // For someone who opens the link in a browser.
    const lines = [
      `npx skills add ${readSettings().url}/share/${secret}`,
      "",
      "That offers:",
      ...listed.skills.map((skill) => `  ${skill.name}`),
    ];
    return new Response(`${lines.join("\n")}\n`, { headers: NO_STORE });
  });
}
