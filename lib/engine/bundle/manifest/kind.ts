import type { Manifest } from "./manifest";

/** What running a skill executes. One that only gives instructions can't be run. */
export const SKILL_KINDS = ["instructions", "code", "prompt", "chain"] as const;
export type SkillKind = (typeof SKILL_KINDS)[number];

export function kindOf({
  executor,
  prompt,
  chain,
}: Pick<Manifest, "executor" | "prompt" | "chain">): SkillKind {
  if (chain) return "chain";
  if (prompt) return "prompt";
  return executor ? "code" : "instructions";
}
