import { SKILL_FOLDER } from "@/lib/engine/bundle/skill-path";
import { INSTRUCTIONS_FILE } from "@/lib/engine/bundle/upload/listing";
import { inEnglish } from "@/lib/platform/messages/translator";

import type { Subject } from "../shared/subject";
import type { WorkingFiles } from "./working-files";

const MAX_LISTED_FILES = 200;

/** The same frame with a skill and without one, so that an evaluation compares only the skill. */
export function systemPrompt(subject: Subject | null, working: WorkingFiles): string {
  return [
    "You are a helpful assistant. Answer in the user's language.",
    ...(subject ? describeSkill(subject) : []),
    listFiles(
      "Files in the working folder, which read_file can read:",
      working.all.map(({ name }) => name),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function describeSkill({ name, description, instructions, files, scripts }: Subject): string[] {
  const [placeholder] = SKILL_FOLDER.exec(instructions) ?? [];
  return [
    `The user has chosen the skill "${name}": ${description}\nFollow its instructions.`,
    `<instructions>\n${instructions}\n</instructions>`,
    listFiles(
      "The skill's files, which read_file can read:",
      files.map(({ path }) => path).filter((path) => !INSTRUCTIONS_FILE.test(path) && !isTestFile(path)),
    ),
    placeholder ? `${placeholder} means the skill's folder.` : "",
    scripts.kind === "refused"
      ? `The skill's scripts can't run here. ${inEnglish(scripts.reason)} Never make up their output.`
      : "",
  ];
}

/** These hold the answers that an evaluation expects. */
export function isTestFile(path: string): boolean {
  return /^evals\//i.test(path);
}

function listFiles(heading: string, paths: string[]): string {
  if (paths.length === 0) return "";
  const unlisted = paths.length - MAX_LISTED_FILES;
  const lines = paths.slice(0, MAX_LISTED_FILES).map((path) => `- ${path}`);
  return [heading, ...lines, ...(unlisted > 0 ? [`- and ${unlisted} more`] : [])].join("\n");
}
