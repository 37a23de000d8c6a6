import { McpServer, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";

import { toolInputSchema } from "@/lib/features/agents/shared/define-tool";
import { listMcpTools, MCP_TOOLS } from "@/lib/features/agents/shared/mcp-tools";
import { toProblem } from "@/lib/platform/errors/problem";
import { stringifyJson } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { version } from "@/package.json";

import { skillSourceFor } from "./skill-source";

const INSTRUCTIONS =
  "This is the team's catalog of skills: its procedures, reports and integrations. Search it with the user's request, load the skill that fits, then follow its instructions or run it. Afterwards, say with give_feedback whether it helped.";

/** Codex cuts a result at 10,000 tokens, and Claude Code at 25,000. Chinese takes about three bytes a token. */
const MAX_RESULT_BYTES = 24_000;

const DEFINITIONS = Array.from(MCP_TOOLS, ([name, tool]) => ({
  name,
  description: tool.description,
  inputSchema: { ...toolInputSchema(tool), type: "object" as const },
  annotations: { readOnlyHint: tool.readOnly },
}));

/** The SDK would send an internal error's message to the client. */
function listToolsFor(person: Person): Promise<string[]> {
  return listMcpTools(person).catch((error: unknown) => {
    throw new ProtocolError(ProtocolErrorCode.InternalError, toProblem(error).detail);
  });
}

/** Each request gets a new server, so that it acts with the caller's current roles. */
export function serverFor(person: Person): McpServer {
  const mcp = new McpServer(
    { name: "skillyard", title: "Skillyard", version },
    { instructions: INSTRUCTIONS, extensions: [new SkillsExtension({ source: skillSourceFor(person) })] },
  );
  // Not `registerTool`, which would reject arguments before the tools can correct them or explain the error.
  const { server } = mcp;
  server.registerCapabilities({ tools: {}, prompts: {} });
  server.setRequestHandler("prompts/list", () => ({ prompts: [] }));
  server.setRequestHandler("tools/list", async () => {
    const names = await listToolsFor(person);
    return { tools: DEFINITIONS.filter(({ name }) => names.includes(name)) };
  });
  server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = MCP_TOOLS.get(params.name);
    if (!tool)
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `The tools are ${(await listToolsFor(person)).join(", ")}.`,
      );
    const { value, isError } = await tool.call(person, params.arguments, {
      maxBytes: MAX_RESULT_BYTES,
      isMcp: true,
    });
    return { content: [{ type: "text", text: stringifyJson(value) }], structuredContent: value, isError };
  });
  return mcp;
}
