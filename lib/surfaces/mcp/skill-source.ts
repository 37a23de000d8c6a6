import { isUtf8 } from "node:buffer";
import { unescape } from "node:querystring";

import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { Skill, SkillSource } from "@modelcontextprotocol/server/ext/skills";

import { listResourceSkills } from "@/lib/features/agents/list-resource-skills";
import { readResource } from "@/lib/features/agents/read-resource";
import { toProblem } from "@/lib/platform/errors/problem";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";

function readUri(uri: string) {
  const [, namespace = "", name = "", path = ""] = /^skill:\/\/([^/]+)\/([^/]+)\/(.+)$/.exec(uri) ?? [];
  return { namespace, name, path: unescape(path) };
}

/** Other errors are replaced, because the SDK would send an internal error's message to the client. */
function undefinedIfMissing(error: unknown): undefined {
  const { code, detail } = toProblem(error);
  if (code === "not_found" || code === "invalid_input") return undefined;
  throw new ProtocolError(ProtocolErrorCode.InternalError, detail);
}

export function skillSourceFor(person: Person): SkillSource {
  return {
    async list({ cursor }) {
      const page = await execute(listResourceSkills, person, { cursor }).catch(undefinedIfMissing);
      return { skills: (page?.items ?? []) as Skill[], nextCursor: page?.nextCursor ?? undefined };
    },
    async get(uri) {
      const { path, ...place } = readUri(uri);
      if (path !== "SKILL.md") return undefined;
      return (await execute(listResourceSkills, person, place).catch(undefinedIfMissing))?.items[0] as
        | Skill
        | undefined;
    },
    async read(uri) {
      const file = await execute(readResource, person, readUri(uri)).catch(undefinedIfMissing);
      const bytes = await file?.bytes();
      return bytes && (isUtf8(bytes) ? { text: bytes.toString() } : { bytes });
    },
  };
}
