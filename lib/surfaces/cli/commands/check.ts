import { posix } from "node:path";

import { checkBundle } from "@/lib/engine/bundle/check/check-bundle";
import {
  type DescribedFinding,
  mostSevereFirst,
  toDescribedFindings,
} from "@/lib/engine/bundle/check/finding";
import { ADVICE_RULES, SEVERITIES } from "@/lib/engine/bundle/check/rules";
import { findSlugCollisions, slugWithPlugin } from "@/lib/engine/bundle/naming/slug-collisions";
import { type Bundle, readBundle } from "@/lib/engine/bundle/read-bundle";
import { findSkills, sourceRoot } from "@/lib/engine/bundle/upload/find-skills";
import type { RefusedSkill } from "@/lib/engine/bundle/upload/select-files";
import {
  type OfflineSkill,
  predictRefusals,
} from "@/lib/features/registry/publishing/shared/predict-refusals";
import { asRefusal } from "@/lib/platform/errors/errors";
import { groupBy } from "@/lib/platform/group-by";
import { LIMITS } from "@/lib/platform/limits";
import { inEnglish } from "@/lib/platform/messages/translator";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { listFilesAt } from "../locate";
import { print, showProgress } from "../output";
import { packSkills } from "../pack-skills";
import { plural, refuse } from "../wording";

/** Keeps the report short for a tree of many skills. */
const MAX_ADVICE_PER_RULE = 5;

interface CheckOptions {
  mute?: string;
  strict?: boolean;
}

/** `error` says why publishing would refuse the skill, although it can be read. */
type CheckedSkill = Awaited<ReturnType<typeof checkOne>> & { error?: string };

type Entry = CheckedSkill | RefusedSkill<string>;

export async function check(given: string, { mute = "", strict }: CheckOptions): Promise<void> {
  const muted = mute.split(/[\s,]+/).filter(Boolean);
  const unknown = muted.find((name) => !ADVICE_RULES.some((rule) => rule === name));
  if (unknown)
    throw refuse(
      "invalid_input",
      `Only advice can be muted, and ${unknown} is none of: ${ADVICE_RULES.join(", ")}.`,
    );

  const entries = await checkAll(given, muted).catch((error: unknown) => [toRefused(".", error)]);
  print(entries, formatReport(entries));
  const fails = ({ severity }: DescribedFinding) =>
    severity === "severe" || (strict && severity === "warning");
  if (entries.some((entry) => !("slug" in entry) || entry.error || entry.findings.some(fails)))
    process.exitCode = 1;
}

async function checkAll(given: string, muted: string[]): Promise<Entry[]> {
  return withTempFolder(async (scratch) => {
    const { files, name } = await listFilesAt(given, scratch);
    const sources = await findSkills(files, name);
    const size = sources.flatMap((source) => source.files).reduce((sum, file) => sum + file.size, 0);
    // The limit applies after compression, so pack the files to see whether they fit.
    if (size > LIMITS.uploadBytes) await packSkills(files, name, scratch);

    const namesakes = await findSlugCollisions(sources);
    const entries: Entry[] = [];
    const read: (OfflineSkill & { index: number })[] = [];
    for (const [index, source] of sources.entries()) {
      try {
        const bundle = await readBundle(source);
        const slug = namesakes.has(bundle.slug) ? slugWithPlugin(bundle) : bundle.slug;
        entries.push(await checkOne({ ...bundle, slug }, muted));
        const { name, version, digest, manifest, plugin } = bundle;
        read.push({ index, folder: source.path, slug, name, version, digest, manifest, plugin });
      } catch (error) {
        entries.push(toRefused(sourceRoot(source), error));
      }
      showProgress("Checking", index + 1, sources.length);
    }
    for (const [at, refusal] of (await predictRefusals(read)).entries()) {
      const { index } = read[at]!;
      if (refusal) entries[index] = { ...entries[index]!, error: refusal.message };
    }
    return mergeVersionFolders(entries);
  });
}

/** Merges a skill's version folders into one entry: the newest, plus the severe findings of the others. */
function mergeVersionFolders(all: Entry[]): Entry[] {
  const entries: Entry[] = [];
  for (const entry of all) {
    const last = entries.at(-1);
    if (
      last &&
      "slug" in last &&
      "slug" in entry &&
      !last.error &&
      last.path === entry.path &&
      last.slug === entry.slug
    ) {
      const earlier = last.findings.filter(({ severity }) => severity === "severe");
      const prefix = `${entry.folder === entry.path ? "" : "../"}${last.folder.split("/").at(-1)}`;
      entry.findings.push(
        ...earlier.map((finding) =>
          finding.file.startsWith("../") ? finding : { ...finding, file: `${prefix}/${finding.file}` },
        ),
      );
      entries.pop();
    }
    entries.push(entry);
  }
  return entries;
}

async function checkOne(bundle: Bundle, muted: string[]) {
  const { name, slug, version, plugin, description, risk, written } = bundle;
  return {
    path: written.source.path,
    /** The folder that holds `files`: `path`, or the newest version folder in it. */
    folder: sourceRoot(written.source),
    name,
    slug,
    version: version ?? plugin?.version ?? null,
    description,
    files: bundle.files.map((file) => file.path),
    risk,
    findings: toDescribedFindings(await checkBundle(bundle), muted),
    notes: (written.source.notes ?? []).map((note) => inEnglish(note)),
  };
}

function toRefused(path: string, error: unknown): RefusedSkill<string> {
  return { path, error: asRefusal(error).message };
}

/** Grouped by rule. The most severe come last, so that they stay visible in a terminal. */
function formatReport(entries: Entry[]): string {
  const skills = entries.filter((entry) => "slug" in entry);
  const refused = entries.filter((entry) => entry.error !== undefined);
  const findings = skills.flatMap(({ folder, findings }) =>
    findings.map((finding) => ({ ...finding, file: posix.join(folder, finding.file) })),
  );
  const groups = [...groupBy(mostSevereFirst(findings), ({ rule }) => rule).values()]
    .toReversed()
    .map((group) => {
      const { severity, rule, title, fix } = group[0]!;
      const shown = severity === "advice" ? group.slice(0, MAX_ADVICE_PER_RULE) : group;
      const more =
        group.length > shown.length
          ? [`  … and ${group.length - shown.length} more, which --json lists`]
          : [];
      const places = shown.map(({ file, line, message }) => `  ${file}${line ? `:${line}` : ""}  ${message}`);
      return [`${severity}: ${title} [${rule}]`, ...places, ...more, `  Fix: ${fix}`].join("\n");
    });
  const counts = SEVERITIES.map(
    (severity) => `${severity} ${findings.filter((finding) => finding.severity === severity).length}`,
  );
  const unreadable = refused.map(({ path, error }) => `error: ${path === "." ? "" : `${path}: `}${error}`);
  return [
    ...groups,
    ...skills.flatMap(({ notes }) => notes.map((note) => `note: ${note}`)),
    ...unreadable,
    `${plural(entries.length - refused.length, "skill")} read, ${refused.length} refused. Findings: ${counts.join(", ")}.`,
  ].join("\n\n");
}
