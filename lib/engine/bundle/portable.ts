// Other tools need a top-level SKILL.md, with standard YAML frontmatter whose name matches the folder.

import { attempt } from "es-toolkit";
import { stringify } from "yaml";

import { sha256 } from "@/lib/platform/digest";
import { isObject, type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { truncate, readText } from "@/lib/platform/text/text";

import { readFields } from "./manifest/fields";
import { splitInstructions } from "./manifest/instructions";
import { isRunnable, type Manifest } from "./manifest/manifest";
import { MAX_DESCRIPTION_LENGTH } from "./manifest/sections";
import { INSTRUCTIONS_FILE } from "./upload/listing";
import { readStandardYaml } from "./yaml/parse-yaml";

/** The Agent Skills format's limits on its fields. */
export const MAX_LENGTHS = { name: 64, description: MAX_DESCRIPTION_LENGTH, compatibility: 500 };

export interface PortableSkill {
  skillId: string;
  name: string;
  description: string;
  manifest: Pick<Manifest, "inputSchema" | "executor" | "prompt" | "chain">;
  /** The name to install it under, if another skill has its own. */
  folder?: string;
}

/** Truncates a name that is too long for other tools. A hash at the end keeps different names different. */
export function shortenName(name: string): string {
  if (name.length <= MAX_LENGTHS.name) return name;
  return `${name.slice(0, MAX_LENGTHS.name - 9).replace(/-$/, "")}-${sha256(name).slice(0, 8)}`;
}

export function portableName(skillId: string): string {
  return shortenName(skillId.split("/")[1]!);
}

/** The files to export. The author's own SKILL.md is kept if other tools can read it. */
export function toPortableFiles<File extends { path: string; bytes: Uint8Array }>(
  skill: PortableSkill,
  files: File[],
) {
  const own = files.find(({ path }) => INSTRUCTIONS_FILE.test(path));
  const skillMd = { path: "SKILL.md", executable: false, bytes: portableSkillMd(skill, own?.bytes) };
  const isRewritten = skillMd.bytes !== own?.bytes || own.path !== skillMd.path;
  return { isRewritten, files: isRewritten ? [skillMd, ...files.filter((file) => file !== own)] : files };
}

export function portableSkillMd(skill: PortableSkill, own: Uint8Array | undefined): Uint8Array {
  const yaml = own && /^---\r?\n([^]*?)\r?\n---[\r\n]/.exec(`${Buffer.from(own).toString()}\n`)?.[1];
  // Another tool's parser may throw, as it does on `globs: *.ts`.
  const [, fields] = attempt(() => readStandardYaml(yaml ?? ""));
  const { name, description } = isObject(fields) ? fields : {};
  const isPortable =
    name === (skill.folder ?? portableName(skill.skillId)) &&
    typeof description === "string" &&
    description.trim() !== "" &&
    description.length <= MAX_DESCRIPTION_LENGTH;
  return own && isPortable ? own : rewriteSkillMd(skill, own);
}

/** Writes every field as plain YAML, within the limits of the Agent Skills format. */
export function rewriteSkillMd(skill: PortableSkill, own: Uint8Array | undefined): Uint8Array {
  const { frontmatter, body } = splitInstructions((own && readText(own)) ?? "", "SKILL.md");
  const { values } = readFields(frontmatter, "SKILL.md", []);
  const { name: _, description: __, metadata, compatibility, ...others } = values;
  const asText = (value: unknown) => (typeof value === "string" ? value : stringifyJson(value));
  const fields: JsonObject = {
    name: skill.folder ?? portableName(skill.skillId),
    description: truncate(skill.description, MAX_DESCRIPTION_LENGTH),
    ...others,
  };
  if (compatibility) fields.compatibility = truncate(asText(compatibility), MAX_LENGTHS.compatibility);
  if (isObject(metadata))
    fields.metadata = Object.fromEntries(
      Object.entries(metadata).map(([key, value]) => [key, asText(value)]),
    );
  const yaml = stringify(fields, {
    lineWidth: 0,
    blockQuote: false,
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
  });
  return Buffer.from(`---\n${yaml}---\n\n${body.trim() ? body : describeUsage(skill)}`);
}

function describeUsage({ skillId, name, description, manifest }: PortableSkill): string {
  const how = `Run it on the team's Skillyard server, with the tool \`run_skill\` or with:

\`\`\`sh
skillyard run ${skillId} --input '{…}'
\`\`\`

Its input must match this JSON Schema:

\`\`\`json
${stringifyJson(manifest.inputSchema, 2)}
\`\`\`
`;
  return `# ${name}\n\n${description}\n${isRunnable(manifest) ? `\n${how}` : ""}`;
}
