// Each agent looks for skills in a folder of its own, so a repository often holds one skill in several places.

import { groupBy } from "@/lib/platform/group-by";
import { LIMITS } from "@/lib/platform/limits";

import { INSTRUCTIONS_FILE, isSkillFile } from "./listing";
import type { SkillSource } from "./skill-source";
import type { SourceFile } from "./source-file";

/** Codex's metadata for a skill, which is often only in Codex's copy. */
const CODEX_METADATA = "agents/openai.yaml";

/** Whether a path is in a folder such as `.claude/skills` or `.agents/skills`. */
export function isInAgentFolder(path: string): boolean {
  return /(^|\/)\.[\w-]+\/skills(\/|$)/.test(path);
}

/**
 * Keeps the original of each set of mirrors. `sources` must have the likely originals first. `linkedTo` has the
 * folder that a source's SKILL.md links to. An original with no Codex metadata takes that of its mirror.
 */
export async function withoutMirrors(
  sources: SkillSource[],
  linkedTo: Map<string, string>,
): Promise<SkillSource[]> {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const byName = groupBy(sources, fullNameOf);
  const firstOfKind = new Map<string, SkillSource>();
  const kept = new Set<SkillSource>();
  for (const source of sources) {
    // Translations and other plugins' skills share a name too, so a mirror's original need not be the first.
    const name = fullNameOf(source);
    const kind = byName.get(name)!.length > 1 ? `${name}/${await instructionsOf(source)}` : name;
    const originals = [
      firstOfKind.get(kind),
      byPath.get(linkedTo.get(source.path) ?? ""),
      // The top folder has the upload's name, and not the skill's.
      source.versionFolder ? undefined : byPath.get("."),
    ];
    // If the top-level SKILL.md is a link, the files beside it belong to the repository and not to the skill.
    const isLinkAtTop = source.path === "." && linkedTo.has(".");
    const files = isLinkAtTop ? source.files.filter(({ path }) => isSkillFile(path)) : source.files;
    let real: SkillSource | undefined;
    for (const original of originals)
      if (!real && original && kept.has(original) && (await isSubsetOf(files, original).catch(() => false)))
        real = original;
    if (real) {
      (real.copies ??= []).push(source.path);
      if (!real.files.some(isCodexMetadata)) real.files.push(...files.filter(isCodexMetadata));
      continue;
    }
    kept.add(source);
    if (!firstOfKind.has(kind)) firstOfKind.set(kind, source);
  }
  return [...kept];
}

function fullNameOf({ folderName, versionFolder }: SkillSource): string {
  return `${folderName}/${versionFolder?.name ?? ""}`;
}

/** Empty where there is no SKILL.md that can be read. */
async function instructionsOf({ files }: SkillSource): Promise<string> {
  const file = files.find(({ path, size }) => INSTRUCTIONS_FILE.test(path) && size <= LIMITS.manifestBytes);
  return file ? contentOf(file).catch(() => "") : "";
}

function isCodexMetadata({ path }: SourceFile): boolean {
  return path === CODEX_METADATA;
}

async function isSubsetOf(copy: SourceFile[], original: SkillSource): Promise<boolean> {
  const originals = new Map(original.files.map((file) => [file.path, file]));
  // Compare SKILL.md and the manifest first, because they are the most likely to differ.
  for (const file of copy.toSorted((a, b) => Number(isSkillFile(b.path)) - Number(isSkillFile(a.path)))) {
    const other = originals.get(file.path);
    if (!other && isCodexMetadata(file)) continue;
    if (!other || Math.max(file.size, other.size) > LIMITS.fileBytes) return false;
    if ((await contentOf(file)) !== (await contentOf(other))) return false;
  }
  return true;
}

/** Ignores line ends, because git may have converted them in only one copy. */
async function contentOf(file: SourceFile): Promise<string> {
  // This encoding gives each byte a character of its own.
  return new TextDecoder("latin1").decode(await file.read()).replaceAll("\r\n", "\n");
}
