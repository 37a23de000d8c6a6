import { z } from "zod";

import { alertOwners } from "@/lib/features/agents/internal/alert-owners";
import { type NewLoad, recordLoads, reportedSkillName } from "@/lib/features/agents/internal/loads";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { copyOnDisk, type IdentifiedCopy, identifyCopies } from "./internal/copies";
import { isApprovedOnly } from "./internal/load-policy";
import { approvalRefusal, isBuiltIn, recallRefusal } from "./internal/load-refusal";

const MAX_COPIES = 20;

const input = z.object({
  client: z.enum(["claude-code", "codex"]),
  event: z.enum(["PreToolUse", "PostToolUse", "UserPromptExpansion", "UserPromptSubmit"]),
  name: z.string().describe("The agent's name for the skill"),
  id: text(300).optional().describe("The agent's id for this use. A repeat is counted once."),
  source: text(50).default("").describe("Claude Code's command_source"),
  copies: z.array(copyOnDisk).max(MAX_COPIES).describe("What answers to that name on disk"),
});

type Check = z.output<typeof input>;

export const checkLoad = defineMutation({
  name: "usage.check",
  summary:
    "Decide whether an agent may load a skill, and count the load. The Skillyard plugin's hooks call this.",
  route: "POST /usage/check",
  permission: "signedIn",
  tokenScope: "report",
  input,
  // What the hook prints. It never says "allow", which would skip the agent's own permission prompt.
  output: z.object({
    decision: z.literal("block").optional(),
    reason: z.string().optional(),
    hookSpecificOutput: z
      .object({
        hookEventName: z.literal("PreToolUse"),
        permissionDecision: z.literal("deny"),
        permissionDecisionReason: z.string(),
      })
      .optional(),
  }),
  async handle(check, { tx, person }) {
    const { client, event, name, source } = check;
    if (isBuiltIn(name, source, check.copies)) return { result: {}, audit: null };
    const copies = await identifyCopies(tx, person, check.copies);
    const refusal =
      event === "PostToolUse"
        ? null
        : (recallRefusal(copies) ?? ((await isApprovedOnly(tx)) ? approvalRefusal(copies) : null));
    if (!refusal) {
      // Only these events mean that a skill was loaded. Codex's loads come by OpenTelemetry.
      if (event === "PostToolUse" || event === "UserPromptExpansion")
        await recordLoads(tx, person, toLoads(check, copies));
      return { result: {}, audit: null };
    }
    const { version, reason } = refusal;
    if (version)
      await alertOwners(tx, person, [
        { skillId: version.skillId, versionId: version.id, client, wasBlocked: true },
      ]);
    return { result: toBlock(event, reason), audit: null };
  },
});

function toLoads({ client, name: given, id }: Check, [copy]: IdentifiedCopy[]): NewLoad[] {
  const skillId = copy?.version?.skillId ?? null;
  const name = reportedSkillName.safeParse(given).data ?? skillId;
  const versionId = copy?.isGuess ? undefined : copy?.version?.id;
  return name ? [{ name, skillId, versionId, client, eventId: id || undefined, isFromHook: true }] : [];
}

function toBlock(event: Check["event"], reason: string) {
  if (event !== "PreToolUse") return { decision: "block", reason } as const;
  return {
    hookSpecificOutput: {
      hookEventName: event,
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    },
  } as const;
}
