// Instructions name a skill's files through placeholders, which each agent replaces with the skill's folder.

export const SKILL_FOLDER =
  /\$\{(?:CLAUDE_)?SKILL_(?:DIR|ROOT)\}|\$(?:CLAUDE_)?SKILL_(?:DIR|ROOT)|\{\{?(?:baseDir|skill_?[dD]ir)\}\}?|<skill[-_]dir>/;

/** Spellings that no agent replaces by itself, but that instructions use in the same way. */
const INFORMAL =
  /SKILL_(?:DIR|ROOT|PATH)|\$\{?SKILL_PATH\}?|[{<](?:path-to-skill|skill[-_](?:path|root))[}>]/;
const PLACEHOLDER = `${SKILL_FOLDER.source}|(?:${INFORMAL.source})(?=/)`;

const PREFIX = new RegExp(`^(?:(?:${PLACEHOLDER})/)?(?:\\./)*`);
const AT_PATH_START = new RegExp(`(?<=^|=)(?:${PLACEHOLDER})(?=/|$)`);

/** A path relative to the skill's folder, without a leading placeholder or "./". */
export function toSkillPath(written: string): string {
  return written.replace(PREFIX, "");
}

/** Replaces the placeholder in a script's argument, such as `--table={baseDir}/a.csv`, with the real folder. */
export function withSkillFolder(argument: string, folder: string): string {
  return argument.replace(AT_PATH_START, () => folder);
}
