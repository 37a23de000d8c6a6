import { z } from "zod";

import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { matchLoads, recordLoads, reportedSkillName } from "./internal/loads";

const hookField = text(300).min(1).optional().catch(undefined);

/** Removes a nested skill's folder first, since a folder such as `app/(shop)` has characters that end a name. */
function extractSkillName(given: string, wasChosen: boolean): string {
  // A model may put arguments after the name, so there a space is part of the folder only if a bare name follows.
  const folder = wasChosen
    ? /^[^\s:(（]*\/(?:[^\s:]*:|[^:]*:(?=\p{L}[\p{L}\p{N}_-]*$))/u
    : /^[^:]*[/ ][^:]*:/;
  return given
    .replace(/^\//, "")
    .replace(folder, "")
    .split(/[\s,，：；。、（(]/)[0]!;
}

export const reportHook = defineMutation({
  name: "usage.reportHook",
  summary:
    "Take the payload of Claude Code's PostToolUse or UserPromptExpansion hook, and count the skill that it names.",
  route: "POST /usage/claude-code",
  permission: "signedIn",
  tokenScope: "report",
  // Prompts, arguments and paths must not be stored.
  dropsUnknownFields: true,
  input: z.object({
    hook_event_name: hookField,
    tool_name: hookField,
    tool_input: z.object({ skill: hookField }).optional().catch(undefined),
    tool_use_id: hookField,
    expansion_type: hookField,
    command_name: hookField,
    prompt_id: hookField,
  }),
  // Empty, because Claude Code reads a hook's response as instructions.
  output: z.object({}),
  async prepare(hook, { db, person }) {
    const { hook_event_name: event, tool_name: tool } = hook;
    const wasChosen = tool === "Skill" && (!event || event === "PostToolUse");
    const wasTyped = (!event || event === "UserPromptExpansion") && hook.expansion_type !== "mcp_prompt";
    const [name, eventId] = wasChosen
      ? [hook.tool_input?.skill, hook.tool_use_id]
      : wasTyped
        ? [hook.command_name, hook.prompt_id]
        : [];
    const skillName = name && reportedSkillName.safeParse(extractSkillName(name, wasChosen)).data;
    return skillName
      ? matchLoads(db, person, [{ name: skillName, eventId, client: "claude-code", isFromHook: true }])
      : [];
  },
  async handle(_, { tx, person, prepared }) {
    await recordLoads(tx, person, prepared);
    return { result: {}, audit: null };
  },
});
