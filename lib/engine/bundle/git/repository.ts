import fs from "node:fs/promises";
import path from "node:path";

import { Refusal } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import type { TempFolder } from "@/lib/platform/temp-folder";

import { ancestorFolders, relativeTo } from "../upload/paths";
import { type SourceFile, unreadableFile } from "../upload/source-file";
import { listTar } from "../upload/tar";
import { Git, type GitAccess, RedirectRefusal } from "./git-program";
import { type GitLocation, nameOfLocation } from "./location";

/** How many commits are searched for a folder's last change. */
const MAX_COMMITS = 2000;
// A repository's own attributes could otherwise leave files out of the archive, or change their bytes.
const RAW_ATTRIBUTES = "* -export-ignore -export-subst -text -eol -ident -filter -working-tree-encoding\n";

interface Authorship {
  commit: string;
  authorEmails: string[];
}

export interface Snapshot {
  commit: string;
  files: SourceFile[];
  /** The last commit that changed a folder, with its author and those of the folder's other changes after `since`. */
  authorshipOf: (folder: string) => Authorship;
}

interface Options {
  access: GitAccess;
  scratch: TempFolder;
  since?: string | null;
  signal?: AbortSignal;
}

/** A text that changes whenever the ref moves. Costs one small request. */
export function readRemoteRef({ url, ref }: GitLocation, options: Options): Promise<string> {
  return withGit(options, (git) =>
    retryWithGitSuffix(url, (address) => git.run(["ls-remote", "--", address, ref ?? "HEAD"])),
  );
}

/** Fetches the history without its files, then one commit's files under one folder. Nothing is checked out. */
export function fetchSnapshot(location: GitLocation, options: Options): Promise<Snapshot> {
  return withGit(options, async (git) => {
    const fetch = [
      "-c",
      "fetch.unpackLimit=1",
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-auto-gc",
      "--filter=blob:none",
    ];
    await git.run(["remote", "add", "--", "origin", location.url]);
    await retryWithGitSuffix(location.url, async (address) => {
      await git.run(["remote", "set-url", "--", "origin", address]);
      await git.run([...fetch, "--", "origin", location.ref ?? "HEAD"]);
    });
    const commit = (await git.run(["rev-parse", "FETCH_HEAD^{commit}"])).trim();
    const tree = `${commit}:${location.path ?? ""}`;
    const entries = await git.run(["ls-tree", "-r", "-z", tree]).catch((error: unknown) => {
      const isMissing = error instanceof Refusal && error.code === "git_failed";
      throw isMissing
        ? new Refusal(
            "git_failed",
            msg("repository_folder_not_found", "The repository has no folder named {folder}.", {
              folder: location.path ?? ".",
            }),
          )
        : error;
    });
    // Fetch the missing files together. Otherwise git makes one request for each.
    const missing = (await git.run(["rev-list", "--objects", "--missing=print", tree])).match(
      /(?<=^\?)\w+/gm,
    );
    if (missing)
      await git.run(
        ["-c", "fetch.negotiationAlgorithm=noop", ...fetch, "--stdin", "origin"],
        missing.join("\n"),
      );

    const spool = await options.scratch.open("spool", "a+");
    const files = await git.read(["archive", tree], (tar) => listTar(tar, nameOfLocation(location), spool));
    const submodules = Array.from(entries.matchAll(/(?<=^|\0)160000 [^\t]+\t([^\0]+)/g), ([, folder]) =>
      unreadableFile(
        folder!,
        msg(
          "file_is_submodule",
          "Git submodules aren't fetched. Publish from a checkout that includes this one.",
        ),
      ),
    );
    return {
      commit,
      files: [...files, ...submodules],
      authorshipOf: await readHistory(git, commit, location.path ?? ".", options.since),
    };
  });
}

/** GitLab redirects an address that lacks `.git`. A redirect could lead anywhere, so the suffix is added here instead. */
export function retryWithGitSuffix<Result>(
  url: string,
  attempt: (url: string) => Promise<Result>,
): Promise<Result> {
  return attempt(url).catch((error: unknown) => {
    if (!(error instanceof RedirectRefusal) || url.endsWith(".git")) throw error;
    return attempt(`${url}.git`);
  });
}

async function readHistory(
  git: Git,
  head: string,
  root: string,
  since: Options["since"],
): Promise<Snapshot["authorshipOf"]> {
  const log = await git.run([
    "log",
    `--max-count=${MAX_COMMITS}`,
    "--format=%x00/%H <%ae> %(trailers:key=Co-authored-by,valueonly,separator=%x20)",
    "--name-only",
    "--no-renames",
    "-z",
    head,
    ...(root === "." ? [] : ["--", root]),
  ]);
  // If history was rewritten, `since` is unknown and every commit counts as new.
  const sinceArgs = ["rev-list", "--missing=allow-any", "--ignore-missing", head, `^${since}`];
  const recent = new Set(since ? (await git.run(sinceArgs)).split("\n") : []);
  const byFolder = new Map<string, Authorship>();
  // No path starts with a slash, so a slash marks the start of a commit.
  for (const record of log.split("\0/").slice(1)) {
    const [heading = "", ...paths] = record.split(/\0\n?/);
    const [commit = ""] = heading.split(" ");
    const emails = heading.toLowerCase().match(/(?<=<)[^<>]+(?=>)/g) ?? [];
    for (const folder of new Set(
      paths.filter(Boolean).flatMap((file) => ancestorFolders(relativeTo(root, file.normalize()))),
    )) {
      const known = byFolder.get(folder);
      if (!known) byFolder.set(folder, { commit, authorEmails: emails });
      else if (recent.has(commit)) known.authorEmails = [...new Set([...known.authorEmails, ...emails])];
    }
  }
  return (folder) => byFolder.get(folder) ?? { commit: head, authorEmails: [] };
}

/** Gives `work` an empty repository, and stops git if it takes too long or fetches too much. */
export async function withGit<Result>(
  { access, scratch, signal }: Options,
  work: (git: Git) => Promise<Result>,
): Promise<Result> {
  const folder = await fs.mkdtemp(path.join(scratch.folder, "git-"));
  const limit = new AbortController();
  const git = new Git(folder, access, AbortSignal.any(signal ? [limit.signal, signal] : [limit.signal]));
  const deadline = Date.now() + LIMITS.gitSeconds * 1000;
  const check = async () => {
    if (Date.now() > deadline)
      limit.abort(
        new Refusal(
          "git_failed",
          msg("git_timed_out", "git timed out after {seconds} seconds.", { seconds: LIMITS.gitSeconds }),
        ),
      );
    if ((await folderSize(folder).catch(() => 0)) > LIMITS.uploadBytes)
      limit.abort(tooLarge("repository", LIMITS.uploadBytes));
  };
  const watch = setInterval(() => void check(), 200);
  try {
    await git.run(["init", "--quiet", "--bare", "--template="]);
    await fs.mkdir(path.join(folder, "info"));
    await fs.writeFile(path.join(folder, "info/attributes"), RAW_ATTRIBUTES);
    return await work(git);
  } finally {
    clearInterval(watch);
  }
}

async function folderSize(folder: string): Promise<number> {
  const names = await fs.readdir(folder, { recursive: true });
  const sizes = await Promise.all(names.map(async (name) => (await fs.stat(path.join(folder, name))).size));
  return sizes.reduce((sum, size) => sum + size, 0);
}
