import { digestOf, sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { LIMITS, tooLarge } from "@/lib/base/limits";

import { readFields } from "./fields";
import { foldersAbove, INSTRUCTIONS_FILE, MANIFEST_FILE, type SkillSource } from "./find-skills";
import { firstParagraph, splitInstructions } from "./instructions";
import { type Manifest, readIdentity, readManifest } from "./manifest";
import { highestRisk, type Risk, riskOf } from "./risk";
import { slugify } from "./slug";
import type { SourceFile } from "./source-file";
import { decodeText } from "./text";

const MAX_SLUG_LENGTH = 200;

export interface BundleFile {
  path: string;
  executable: boolean;
  hash: string;
  bytes: Uint8Array;
}

/** One skill, read whole and found sound. */
export interface Bundle {
  name: string;
  slug: string;
  description: string;
  /** Null where the author leaves the numbering to the registry. */
  version: string | null;
  tags: string[];
  triggers: string[];
  /** SKILL.md without its frontmatter. */
  instructions: string;
  manifest: Manifest;
  risk: Risk;
  files: BundleFile[];
  digest: string;
}

export async function readBundle(source: SkillSource): Promise<Bundle> {
  checkSizes(source.files);
  checkPaths(source.files);
  const files: BundleFile[] = [];
  for (const { path, executable, read } of source.files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const bytes = await read();
    files.push({ path, executable, bytes, hash: sha256(bytes) });
  }

  const instructionsFile = readOnlyOne(files, INSTRUCTIONS_FILE);
  const { frontmatter, body } = splitInstructions(instructionsFile.text, instructionsFile.path);
  const frontmatterFields = readFields(frontmatter, instructionsFile.path);
  const manifestFile = readOnlyOne(files, MANIFEST_FILE);
  const manifestFields = readFields(manifestFile.text, manifestFile.path);

  const fromFrontmatter = readIdentity(frontmatterFields, instructionsFile.path);
  const fromManifest = readIdentity(manifestFields, manifestFile.path);
  const name = fromManifest.name || fromFrontmatter.name || source.folderName;
  const describedIn = manifestFile.path || instructionsFile.path;
  const description = fromManifest.description || fromFrontmatter.description || firstParagraph(body);
  if (!description) {
    throw invalid(`${describedIn}: description: is required. Say what the skill does and when to use it.`);
  }
  const slug = slugify(name) || slugify(source.folderName);
  if (!slug) throw invalid(`${describedIn}: name: needs a Latin letter, a digit or a Chinese character.`);
  if (slug.length > MAX_SLUG_LENGTH) {
    throw invalid(`${describedIn}: name: makes an id of more than ${MAX_SLUG_LENGTH} characters.`);
  }

  // Only a manifest makes a skill runnable: an executor.py beside a bare SKILL.md is just a file.
  const runnablePaths = manifestFile.path ? files.map((file) => file.path) : [];
  const { manifest, statedRisk } = readManifest(manifestFields, manifestFile.path, runnablePaths);
  const frontmatterRisk = manifest.executor && frontmatterFields.risk === "high" ? "high" : "low";

  return {
    name,
    slug,
    description,
    version: fromManifest.version ?? fromFrontmatter.version ?? null,
    tags: [...new Set([...fromManifest.tags, ...fromFrontmatter.tags].map((tag) => tag.toLowerCase()))],
    triggers: [...new Set([...fromManifest.triggers, ...fromFrontmatter.triggers])],
    instructions: body,
    manifest,
    risk: highestRisk(riskOf(manifest.grants), statedRisk, frontmatterRisk),
    files,
    digest: contentDigest(files),
  };
}

/** Identifies a version's content: every path, byte and executable bit. */
export function contentDigest(files: Omit<BundleFile, "bytes">[]): string {
  return digestOf(
    Object.fromEntries(files.map(({ path, hash, executable }) => [path, { hash, executable }])),
  );
}

function invalid(message: string): Refusal {
  return new Refusal("invalid_skill", message);
}

/** The text of the one file that matches, with Unix line ends. Path and text are empty where there is none. */
function readOnlyOne(files: BundleFile[], name: RegExp): { path: string; text: string } {
  const [file, other] = files.filter(({ path }) => name.test(path));
  if (!file) return { path: "", text: "" };
  if (other) throw invalid(`The skill has both ${file.path} and ${other.path}. Keep one of them.`);
  const text = decodeText(file.bytes);
  if (text === null || text.includes("\0"))
    throw invalid(`${file.path} is not UTF-8 text. Save it as UTF-8.`);
  return { path: file.path, text: text.replace(/\r\n?/g, "\n") };
}

function checkSizes(files: SourceFile[]): void {
  if (files.length > LIMITS.skillFiles) {
    throw new Refusal(
      "too_large",
      `The skill has more than ${LIMITS.skillFiles.toLocaleString("en")} files, which is the limit.`,
    );
  }
  for (const { path, size } of files) {
    const limit =
      INSTRUCTIONS_FILE.test(path) || MANIFEST_FILE.test(path) ? LIMITS.manifestBytes : LIMITS.fileBytes;
    if (size > limit) throw tooLarge(path, limit);
  }
  if (files.reduce((sum, file) => sum + file.size, 0) > LIMITS.skillBytes) {
    throw tooLarge("The skill", LIMITS.skillBytes);
  }
}

function checkPaths(files: SourceFile[]): void {
  const folders = new Set(files.flatMap((file) => foldersAbove(file.path)));
  const seen = new Set<string>();
  for (const { path, link } of files) {
    if (link) throw invalid(`${path} is a symbolic link. Put a copy of what it points to in its place.`);
    if (seen.has(path) || folders.has(path)) throw invalid(`${path} is in the archive twice.`);
    seen.add(path);
  }
}
