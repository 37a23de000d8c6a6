// The marketplace, over git's smart HTTP protocol.

import { ReadableStream } from "node:stream/web";

import { fetchMarketplace } from "@/lib/features/agents/marketplace/fetch-marketplace";
import { Refusal } from "@/lib/platform/errors/errors";
import { toProblem } from "@/lib/platform/errors/problem";
import { entryObstacle } from "@/lib/platform/kernel/access";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { observe } from "@/lib/surfaces/rest/observe";
import { actorOfGitRequest } from "@/lib/surfaces/rest/request-actor";
import { readUnzipped } from "@/lib/surfaces/rest/request-body";
import { NO_STORE } from "@/lib/surfaces/rest/responses";

const V0_GREETING = "001e# service=git-upload-pack\n0000";

/** Handles /marketplace.git. Accepts only an API token, and never the console's cookie. */
export function handleGit(request: Request): Promise<Response> {
  return observe({ operation: fetchMarketplace.name }, () => answer(request).catch(toErrorResponse));
}

async function answer(request: Request): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const route = `${request.method} ${pathname.replace("/marketplace.git", "") || "/"}`;
  // Someone opened the address in a browser.
  if (route === "GET /" && request.headers.get("accept")?.includes("text/html"))
    return new Response(null, { status: 302, headers: { location: "/connect" } });

  const actor = await actorOfGitRequest(request);
  if (actor.kind === "anonymous")
    throw new Refusal(
      "unauthenticated",
      msg("git_token_required", "Enter a valid Skillyard API token as the password, with any user name."),
    );
  const service = route === "GET /info/refs" ? searchParams.get("service") : /^POST \/(.*)/.exec(route)?.[1];
  if (service === "git-receive-pack")
    throw new Refusal(
      "forbidden",
      msg(
        "marketplace_read_only",
        "The marketplace is read-only. To change a skill, publish it in Skillyard.",
      ),
    );
  if (service !== "git-upload-pack")
    throw new Refusal(
      "not_found",
      msg("marketplace_git_only", "This is a git repository. Add it to your agent, or use git clone."),
    );

  const version = /(^|:)version=2(:|$)/.test(request.headers.get("git-protocol") ?? "") ? 2 : 0;
  // The body of a request that will be refused is not read.
  const hasBody = request.method === "POST" && !entryObstacle(actor, fetchMarketplace);
  const body = hasBody ? await readUnzipped(request, LIMITS.gitRequestBytes) : undefined;
  const output = await execute(fetchMarketplace, actor, { version, request: body });
  if (!body && version === 0) output.unshift(V0_GREETING);
  return new Response(ReadableStream.from(output) as BodyInit, {
    headers: {
      ...NO_STORE,
      "content-type": `application/x-git-upload-pack-${body ? "result" : "advertisement"}`,
    },
  });
}

/** git shows an error's body to its user, if it is plain text. */
function toErrorResponse(error: unknown): Response {
  const { status, detail } = toProblem(error);
  return new Response(`${detail}\n`, {
    status,
    headers: {
      ...NO_STORE,
      "content-type": "text/plain; charset=utf-8",
      ...(status === 401 && { "www-authenticate": 'Basic realm="Skillyard", charset="UTF-8"' }),
      ...(status === 429 && { "retry-after": "60" }),
    },
  });
}
