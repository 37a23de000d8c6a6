import { scaffold, type ScaffoldKind } from "@/lib/engine/bundle/scaffold";
import type { Translator } from "@/lib/platform/messages/translator";

/** A new skill's files, in its author's language. They state no version, so the registry does the numbering. */
export function templateFiles(kind: ScaffoldKind, t: Translator): Record<string, string> {
  if (kind === "instructions") {
    const body = [
      `## ${t("Steps")}`,
      [
        `1. ${t("Say what the agent should ask for or check first.")}`,
        `2. ${t("Describe the work, one step at a time.")}`,
      ].join("\n"),
      `## ${t("Result")}`,
      t("Say what a good result looks like, and give an example."),
    ];
    return { "SKILL.md": `---\nname: ""\ndescription: ""\n---\n\n${body.join("\n\n")}\n` };
  }
  const description = t(
    "Writes the opening line of a letter, and returns it as text. Use when someone asks how to greet a person in writing. Not for the rest of the letter.",
  );
  const body = t("Ask who the letter is for, run this skill, and give its greeting exactly.");
  return {
    ...scaffold("", "", kind),
    "SKILL.md": `---\nname: ""\ndescription: ${JSON.stringify(description)}\n---\n\n${body}\n`,
  };
}
