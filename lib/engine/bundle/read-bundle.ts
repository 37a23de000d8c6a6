import { sha256 } from "@/lib/platform/digest";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { readText } from "@/lib/platform/text/text";

import { CHANGELOG_FILE, changelogEntryFor } from "./changelog";
import { contentDigest } from "./content-digest";
import { invalidSkill, notUtf8 } from "./invalid-skill";
import { type ParsedFields, readFields } from "./manifest/fields";
import { readIdentity } from "./manifest/identity";
import { splitInstructions } from "./manifest/instructions";
import { type Manifest, skillsNamedBy } from "./manifest/manifest";
import { type NeededSkill, readNeededSkills } from "./manifest/needed-skills";
import { readNeeds } from "./manifest/needs";
import { PROMPT_FILE, readManifest, RUN_FIELD_NAMES } from "./manifest/read-manifest";
import { highestRisk, type Risk, riskOf, RISKS } from "./manifest/risk";
import { deriveDescription, readDescribedInputs, splitSections } from "./manifest/sections";
import { chooseSlug, slugify } from "./naming/slug";
import { toVersionNumber } from "./naming/version-number";
import { filesObstacle } from "./upload/files-obstacle";
import { INSTRUCTIONS_FILE, MANIFEST_FILE } from "./upload/listing";
import type { SkillSource } from "./upload/skill-source";
import type { SourceFile } from "./upload/source-file";

export const MAX_SLUG_LENGTH = 200;
/** Default names from browsers and tools, which say nothing about the skill. */
const GENERIC_FOLDER_NAME = /^(skill(\.\w+)?|upload|archive|download)( ?\(\d+\))?$/i;

export interface BundleFile {
  path: string;
  executable: boolean;
  hash: string;
  bytes: Uint8Array;
}

/** A SKILL.md or a manifest as it was read, with Unix line ends. */
export interface ParsedFile extends ParsedFields {
  path: string;
  text: string;
}

/** One skill, fully read and validated. */
export interface Bundle {
  name: string;
  slug: string;
  description: string;
  /** Null if the author leaves the numbering to the registry. */
  version: string | null;
  /** The agent plugin that contains the skill. Its version is used if the skill states none. */
  plugin: { slug: string; version: string | null } | null;
  changelog: string | null;
  tags: string[];
  triggers: string[];
  /** SKILL.md without its frontmatter or, with no SKILL.md, the prompt template. */
  instructions: string;
  manifest: Manifest;
  risk: Risk;
  dependsOn: string[];
  /** The skills that are installed along with it. `IdResolver` fills in their namespaces and real slugs. */
  requires: NeededSkill[];
  files: BundleFile[];
  digest: string;
  /** The files as the author wrote them, for the checks. */
  written: { source: SkillSource; skillMd: ParsedFile | null; manifest: ParsedFile | null; version?: string };
}

export async function readBundle(source: SkillSource): Promise<Bundle> {
  const files = await readFiles(source);
  const skillMd = readSingleFile(files, INSTRUCTIONS_FILE);
  const { frontmatter, body } = splitInstructions(skillMd.text, skillMd.path);
  const frontmatterFields = readFields(frontmatter, skillMd.path, ["name", "description", "risk"]);
  const manifestFile = readSingleFile(files, MANIFEST_FILE);
  const manifestFields = readFields(manifestFile.text, manifestFile.path, [
    "name",
    "description",
    "version",
    "tags",
    "triggers",
    ...RUN_FIELD_NAMES,
    // These are required only in a chain.
    ...(/^steps:/im.test(manifestFile.text) && /\bskill[:：]/i.test(manifestFile.text)
      ? ["steps", "output"]
      : []),
  ]);

  const fromFrontmatter = readIdentity(frontmatterFields.values, skillMd.path);
  const fromManifest = readIdentity(manifestFields.values, manifestFile.path);
  const sections = splitSections(body);
  const title =
    GENERIC_FOLDER_NAME.test(source.folderName) && sections.find((section) => section.level === 1)?.heading;
  const name = fromManifest.name || fromFrontmatter.name || title || source.folderName;
  const describedIn = manifestFile.path || skillMd.path;
  const description = fromManifest.description || fromFrontmatter.description || deriveDescription(sections);
  if (!description) {
    throw invalidSkill(
      msg(
        "skill_description_missing",
        "{file}: A description is required. Say what the skill does and when to use it.",
        { file: describedIn },
      ),
    );
  }
  const slug = chooseSlug(
    name,
    GENERIC_FOLDER_NAME.test(source.folderName) && slugify(name) ? "" : source.folderName,
  );
  if (!slug)
    throw invalidSkill(
      msg("skill_name_invalid", "{file}: The name must contain a letter or a digit.", { file: describedIn }),
    );
  if (slug.length > MAX_SLUG_LENGTH) {
    throw invalidSkill(
      msg(
        "skill_name_too_long",
        "{file}: The name is too long. The ID made from it can have at most {max} characters.",
        { file: describedIn, max: MAX_SLUG_LENGTH },
      ),
    );
  }

  const { manifest, environment, statedRisk } = readManifest(manifestFields.values, manifestFile.path, files);
  const frontmatterRisk = RISKS.find((risk) => risk === frontmatterFields.values.risk) ?? "low";
  const statedVersion = fromManifest.version || fromFrontmatter.version;
  const version = chooseVersion(statedVersion, source, describedIn);
  const prompt = files.find(
    ({ path, bytes }) => PROMPT_FILE.test(path) && bytes.length <= LIMITS.manifestBytes,
  );

  return {
    name,
    slug,
    description,
    version,
    plugin: source.plugin
      ? {
          slug: slugify(source.plugin.name) || "plugin",
          version: toVersionNumber(source.plugin.version ?? ""),
        }
      : null,
    changelog: fromManifest.changelog || fromFrontmatter.changelog || (await readChangelog(source, version)),
    tags: [...new Set([...fromManifest.tags, ...fromFrontmatter.tags].map((tag) => tag.toLowerCase()))],
    triggers: [...new Set([...fromManifest.triggers, ...fromFrontmatter.triggers])],
    instructions: body || (prompt && readText(prompt.bytes)) || "",
    manifest: {
      ...manifest,
      describedInputs: readDescribedInputs(sections),
      needs: readNeeds(manifest, environment, files),
    },
    risk: highestRisk(riskOf(manifest.grants), statedRisk, frontmatterRisk),
    dependsOn: skillsNamedBy(manifest),
    requires: readNeededSkills(manifestFields.values, frontmatterFields.values),
    files,
    digest: contentDigest(files),
    written: {
      source,
      skillMd: skillMd.path ? { ...skillMd, ...frontmatterFields } : null,
      manifest: manifestFile.path ? { ...manifestFile, ...manifestFields } : null,
      version: statedVersion,
    },
  };
}

async function readFiles(source: SkillSource): Promise<BundleFile[]> {
  const obstacle = filesObstacle(source.files);
  if (obstacle) throw obstacle;
  const files: BundleFile[] = [];
  for (const { path, executable, read } of source.files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const bytes = await read();
    files.push({ path, executable, bytes, hash: sha256(bytes) });
  }
  return files;
}

/** The only file that matches. Path and text are empty if none does. */
function readSingleFile(files: BundleFile[], name: RegExp): { path: string; text: string } {
  const [file, other] = files.filter(({ path }) => name.test(path));
  if (!file) return { path: "", text: "" };
  if (other)
    throw invalidSkill(
      msg("skill_duplicate_file", "The skill has both {first} and {second}. Keep only one.", {
        first: file.path,
        second: other.path,
      }),
    );
  const text = readText(file.bytes);
  if (text === null) throw invalidSkill(notUtf8(file.path));
  return { path: file.path, text };
}

function chooseVersion(
  stated: string | undefined,
  { versionFolder }: SkillSource,
  file: string,
): string | null {
  const [own, folder] = [toVersionNumber(stated ?? ""), toVersionNumber(versionFolder?.name ?? "")];
  // 0.3.0 in v1/ is still a first version, but 1.0.0 in v2/ was copied and not updated.
  const majorOf = (version: string) => Math.max(1, Number.parseInt(version));
  if (own && folder && majorOf(own) !== majorOf(folder)) {
    throw invalidSkill(
      msg(
        "version_folder_mismatch",
        "{file} says version {version}, but its folder is {folder}. Change one to match the other.",
        { file, version: stated!, folder: versionFolder!.name },
      ),
    );
  }
  return own ?? folder;
}

export const isReadableChangelog = ({ path, size, link }: SourceFile) =>
  CHANGELOG_FILE.test(path) && !link && size <= LIMITS.manifestBytes;

async function readChangelog(
  { files, versionFolder }: SkillSource,
  version: string | null,
): Promise<string | null> {
  const file = [...files, ...(versionFolder?.beside ?? [])].find(isReadableChangelog);
  return file ? changelogEntryFor(readText(await file.read()) ?? "", version) : null;
}
