// Adds one commit on top of the mirror's branch. It is never forced, and touches only the marketplace's own paths.

import type { Git } from "@/lib/engine/bundle/git/git-program";
import { MODES, type TreeEntry } from "@/lib/engine/bundle/git/objects";
import { retryWithGitSuffix, withGit } from "@/lib/engine/bundle/git/repository";
import { serverAccess } from "@/lib/features/registry/sources/shared/server-access";
import type { Db } from "@/lib/platform/database/database";
import { decrypt } from "@/lib/platform/encryption/encryption";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { listObjects, readTrees } from "../../internal/object-store";
import { importObjects, PARTIAL_PACKING } from "../../internal/scratch-repository";
import type { StoredMirror } from "../shared/mirror-view";

const PLUGINS = "plugins";

/** Returns the commit that holds the marketplace's tree, which is new unless the branch was up to date. */
export function pushTree(db: Db, mirror: StoredMirror, tree: string, signal: AbortSignal) {
  return withTempFolder(async (scratch) => {
    const token = mirror.token && (await decrypt(mirror.token, mirror.id));
    const access = await serverAccess(mirror.url, token, scratch.folder, PARTIAL_PACKING);
    return withGit({ access, scratch, signal }, async (git) => {
      const branch = `refs/heads/${mirror.branch}`;
      const tip = await fetchTip(git, access.url, branch);
      const owned = await listOwnPaths(db, tree);
      const found = tip ? await findPaths(git, tip, owned) : new Map<string, string>();
      if (tip && owned.every(({ name, id }) => found.get(name) === id)) return { commit: tip, isNew: false };
      if (tip && found.size > 0 && !mirror.commit) await checkIsOurs(git, tip);

      // If the branch's plugins are as Skillyard once wrote them, only what has changed since is needed.
      const base = found.get(PLUGINS);
      const isKnown = base !== undefined && (await db.marketplaceObject.count({ where: { id: base } })) > 0;
      const plugins = owned.find(({ name }) => name === PLUGINS)!.id;
      const objects = await listObjects(db, [plugins], isKnown ? base : undefined);
      await importObjects(db, git, [...new Set([...objects, ...owned.map(({ id }) => id)])]);
      await git.run(["fast-import", "--quiet", "--date-format=now"], describeCommit(tip, owned));
      await git.run(["push", "--quiet", "--", "origin", `refs/heads/next:${branch}`]);
      return { commit: (await git.run(["rev-parse", "refs/heads/next"])).trim(), isNew: true };
    });
  });
}

/** Null if the branch doesn't exist yet. */
async function fetchTip(git: Git, url: string, branch: string): Promise<string | null> {
  await git.run(["remote", "add", "--", "origin", url]);
  const refs = await retryWithGitSuffix(url, async (address) => {
    await git.run(["remote", "set-url", "--", "origin", address]);
    return git.run(["ls-remote", "--", "origin", branch]);
  });
  if (!refs.includes(`\t${branch}\n`)) return null;
  const options = ["--quiet", "--no-tags", "--no-auto-gc", "--depth=1", "--filter=blob:none"];
  await git.run(["-c", "fetch.unpackLimit=1", "fetch", ...options, "--", "origin", branch]);
  return (await git.run(["rev-parse", "FETCH_HEAD^{commit}"])).trim();
}

/** The folder of plugins as a whole, and each file outside it. */
async function listOwnPaths(db: Db, tree: string, within = ""): Promise<TreeEntry[]> {
  const owned: TreeEntry[] = [];
  for await (const { entries } of readTrees(db, [tree])) {
    for (const entry of entries) {
      const name = within + entry.name;
      if (entry.mode !== MODES.folder || name === PLUGINS) owned.push({ ...entry, name });
      else owned.push(...(await listOwnPaths(db, entry.id, `${name}/`)));
    }
  }
  return owned;
}

/** The ids of those paths that a commit has. */
async function findPaths(git: Git, commit: string, paths: { name: string }[]): Promise<Map<string, string>> {
  const listing = await git.run(["ls-tree", "-z", commit, "--", ...paths.map(({ name }) => name)]);
  return new Map(Array.from(listing.matchAll(/ (\w+)\t([^\0]+)/g), ([, id, name]) => [name!, id!]));
}

/** Before a first push, so that a mistyped address can't replace someone's own marketplace. */
async function checkIsOurs(git: Git, tip: string): Promise<void> {
  if ((await findPaths(git, tip, [{ name: `${PLUGINS}/skillyard` }])).size > 0) return;
  throw new Refusal(
    "conflict",
    msg(
      "mirror_has_other_plugins",
      "This branch already has a marketplace or a plugins folder that Skillyard didn't write. Nothing was pushed. Use another repository or branch.",
    ),
  );
}

/** In the language of `git fast-import`. */
function describeCommit(parent: string | null, entries: TreeEntry[]): string {
  return [
    "commit refs/heads/next",
    "committer Skillyard <marketplace@skillyard.invalid> now",
    "data <<END\nUpdate skills\nEND",
    ...(parent ? [`from ${parent}`] : []),
    ...entries.map(({ mode, id, name }) => `M ${mode.padStart(6, "0")} ${id} ${name}`),
    "",
  ].join("\n");
}
