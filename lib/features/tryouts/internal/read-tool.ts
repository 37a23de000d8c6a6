import { readFileText } from "@/lib/engine/bundle/file-text";
import { toSkillPath } from "@/lib/engine/bundle/skill-path";
import { INSTRUCTIONS_FILE } from "@/lib/engine/bundle/upload/listing";
import { type AgentTool, toolError } from "@/lib/engine/model/agent-loop";
import { notFound } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";
import { truncate } from "@/lib/platform/text/text";

import type { Subject } from "../shared/subject";
import { isTestFile } from "./system-prompt";
import type { WorkingFiles } from "./working-files";

/** Null if there can never be a file to read, so that a model without tools can try plain instructions. */
export function readTool(subject: Subject | null, working: WorkingFiles): AgentTool | null {
  const skillFiles = subject?.files.filter(({ path }) => !isTestFile(path)) ?? [];
  const mayWriteFiles = subject?.scripts.kind === "published" || subject?.scripts.kind === "unreviewed";
  const hasOtherFiles = skillFiles.some(({ path }) => !INSTRUCTIONS_FILE.test(path));
  if (!hasOtherFiles && working.all.length === 0 && !mayWriteFiles) return null;

  async function read(path: string): Promise<Uint8Array | undefined> {
    const skillPath = toSkillPath(path);
    const inSkill = (wanted: string) => skillFiles.find((file) => file.path === wanted)?.read();
    const own = working.all.find(({ name }) => name === path.normalize().replace(/^\.\//, ""));
    return own?.bytes ?? inSkill(path) ?? inSkill(skillPath);
  }

  return {
    name: "read_file",
    description: "Read a text file.",
    parameters: {
      type: "object",
      properties: {
        path: { type: "string", description: "The file's path, as it is listed" },
        offset: { type: "integer", description: "How many characters to skip, to continue a long file" },
      },
      required: ["path"],
    },
    async call({ path, offset }) {
      if (typeof path !== "string") return toolError(msg("try_path_missing", "A file's path is required."));
      const name = truncate(path, 200).toWellFormed();
      const bytes = await read(path);
      if (!bytes) return toolError(notFound(name));
      const { text } = readFileText({ path, bytes, executable: false });
      if (text === null) return toolError(msg("try_file_binary", "{name} is not a text file.", { name }));
      return { output: text.slice(Math.max(0, Number(offset) || 0)) };
    },
  };
}
