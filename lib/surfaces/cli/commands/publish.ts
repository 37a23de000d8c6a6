import { openAsBlob } from "node:fs";

import { partition } from "es-toolkit";

import { isGitUrl, nameOfLocation, readGitLocation } from "@/lib/engine/bundle/git/location";
import { fetchSnapshot } from "@/lib/engine/bundle/git/repository";
import { listFolder } from "@/lib/engine/bundle/upload/folder";
import type { RefusedSkill } from "@/lib/engine/bundle/upload/select-files";
import type { UploadResult } from "@/lib/features/registry/publishing/publish-versions";
import { asRefusal } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type TempFolder, withTempFolder } from "@/lib/platform/temp-folder";

import { connect } from "../api";
import { locate } from "../locate";
import { print, showProgress } from "../output";
import { packSkills } from "../pack-skills";
import { plural, refuse } from "../wording";

interface PublishOptions {
  namespace: string;
  hold?: boolean;
  replace?: boolean;
  ref?: string;
  path?: string;
}

interface Upload {
  /** The archive's path. Null if every skill was refused before packing. */
  file: string | null;
  refused: RefusedSkill<string>[];
  metadata: Record<string, string>;
}

export async function publish(source: string, options: PublishOptions): Promise<void> {
  const { namespace, hold = false, replace = false } = options;
  const api = connect();
  const results = await withTempFolder(async (scratch): Promise<UploadResult[]> => {
    const prepare = isGitUrl(source) ? fromRepository : fromDisk;
    const { file, refused, metadata } = await prepare(source, options, scratch);
    if (!file) return refused;
    const body = await openAsBlob(file);
    if (body.size > LIMITS.uploadBytes) throw tooLarge("file", LIMITS.uploadBytes, metadata.filename!);
    const query = new URLSearchParams({ ...metadata, namespace, hold: `${hold}`, replace: `${replace}` });
    const { items } = await api<{ items: UploadResult[] }>(`POST /skills?${query.toString()}`, {
      body,
      onProgress: ({ done, total }) => showProgress("Publishing", done, total),
    });
    return [...items, ...refused];
  }).catch((error: unknown) => [
    { path: source.replace(/(?<=\/\/)[^/@]+@/, ""), error: asRefusal(error).message },
  ]);
  print(results, describeResults(results));
  if (results.some((result) => "error" in result)) process.exitCode = 1;
}

async function fromDisk(
  source: string,
  { ref, path: folder }: PublishOptions,
  scratch: TempFolder,
): Promise<Upload> {
  if (ref || folder)
    throw refuse(
      "invalid_input",
      "--ref and --path are for a git URL. A repository on this machine is file:///its/path.",
    );
  const { location, name, isFolder } = await locate(source);
  const upload = isFolder
    ? await packSkills(await listFolder(location), name, scratch)
    : { file: location, refused: [] };
  return { ...upload, metadata: { filename: name } };
}

/** Fetches locally with the user's own git credentials, which the server never sees. */
async function fromRepository(source: string, options: PublishOptions, scratch: TempFolder): Promise<Upload> {
  const location = readGitLocation(source, options);
  // In a git hook these variables would point git at the hook's own repository.
  const env = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|QUARANTINE_PATH)$/.test(name),
  );
  const access = {
    env: { ...Object.fromEntries(env), GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file" },
    detached: false,
  };
  const { files, authorshipOf } = await fetchSnapshot(location, { access, scratch });
  const filename = nameOfLocation(location);
  const upload = await packSkills(files, filename, scratch);
  const { commit, authorEmails } = authorshipOf(".");
  return { ...upload, metadata: { filename, commit, authors: authorEmails.join() } };
}

/** Refused skills come last, so that they stay visible in a terminal. */
export function describeResults(results: UploadResult[]): string {
  const [accepted, refused] = partition(results, (result) => "skill" in result);
  return [
    ...accepted.flatMap(({ status, skill, version, note = "", neighbours }) => [
      `${status.replace("_", " ").padEnd(10)} ${skill}@${version}  ${note}`.trim(),
      ...(neighbours
        ? [`${"".padEnd(10)} Similar skills: ${neighbours.map((each) => each.skill).join(", ")}`]
        : []),
    ]),
    ...refused.map(({ path, error, note = "" }) =>
      `${"refused".padEnd(10)} ${path}: ${error}  ${note}`.trim(),
    ),
    ...(results.length > 1
      ? [`\n${plural(accepted.length, "skill")} accepted, ${refused.length} refused.`]
      : []),
  ].join("\n");
}
