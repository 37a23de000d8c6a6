import { LRUCache } from "lru-cache";

import { MODES } from "@/lib/engine/bundle/git/objects";
import {
  collectionsRevision,
  resolveCollections,
  type ResolvedCollection,
} from "@/lib/features/registry/collections/shared/resolve-collections";
import { databasePool, type Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { readSettings } from "@/lib/platform/settings/settings";

import { joinedName } from "../shared/plugin-name";
import { marketplaceManifests, pluginManifests, type PluginListing } from "./manifests";
import { skillFolders } from "./names";
import { ObjectWriter, type Placed } from "./object-store";
import { ensureSkillTrees } from "./skill-trees";
import { SKILLYARD_PLUGIN, skillyardPluginFiles } from "./skillyard-plugin";

/** Without this, git on Windows would change line endings, and break scripts and digests. */
const ATTRIBUTES = {
  path: "plugins/.gitattributes",
  content: "* -text -ident -filter -working-tree-encoding\n",
};

/** For each database, the tree that a state of the catalog gives to readers with the same access. */
const knownTrees = new WeakMap<object, LRUCache<string, Promise<string>>>();

/** Changes whenever what this person gets may have changed. Its cost doesn't grow with the catalog. */
export async function catalogRevision(db: Db, person: Person): Promise<string> {
  return digestOf([
    await db.catalogChange.findMany({ orderBy: { id: "asc" } }),
    await collectionsRevision(db, person),
    namespacesWhere(person, "skills.read"),
    person.memberOf,
    readSettings().url,
  ]);
}

/** The id of the tree that this person gets now. `ids` narrows it to some collections. */
export async function currentTree(db: Db, person: Person, ids?: string[]): Promise<string> {
  const known = knownTrees.get(databasePool()) ?? new LRUCache<string, Promise<string>>({ max: 1000 });
  knownTrees.set(databasePool(), known);
  // Read before the collections, so that a tree is never older than its key says.
  const key = JSON.stringify([await catalogRevision(db, person), ids]);
  const tree =
    known.get(key) ?? resolveCollections(db, person, { ids }).then((found) => writeTree(db, found));
  known.set(key, tree);
  return tree.catch((error: unknown) => {
    known.delete(key);
    throw error;
  });
}

async function writeTree(db: Db, collections: ResolvedCollection[]): Promise<string> {
  const plugins = collections.map(({ id, namespace, title, description, isRequired, skills }) => {
    const folders = skillFolders(
      namespace,
      skills.map(({ skillId }) => skillId),
    );
    return {
      listing: { name: joinedName(id), title, description: description || title, isRequired },
      skills: skills.map(({ skillId, versionId }) => ({ versionId, folder: folders.get(skillId)! })),
    };
  });
  const treeOf = await ensureSkillTrees(
    db,
    plugins.flatMap(({ skills }) => skills),
  );
  const writer = new ObjectWriter();
  const addPlugin = (listing: PluginListing, contents: Placed[]): Placed => {
    const fingerprint = digestOf([contents, pluginManifests(listing, "")]).replace("sha256:", "");
    const manifests = pluginManifests(listing, fingerprint).map((file) => writer.addFile(file));
    return {
      name: `plugins/${listing.name}`,
      mode: MODES.folder,
      id: writer.addTree([...contents, ...manifests]),
    };
  };
  const files = [
    ATTRIBUTES,
    ...marketplaceManifests([SKILLYARD_PLUGIN, ...plugins.map(({ listing }) => listing)]),
  ];
  const root = writer.addTree([
    ...files.map((file) => writer.addFile(file)),
    addPlugin(
      SKILLYARD_PLUGIN,
      skillyardPluginFiles().map((file) => writer.addFile(file)),
    ),
    // An emptied collection keeps its plugin, so that agents update it and lose its skills.
    ...plugins.map(({ listing, skills }) =>
      addPlugin(
        listing,
        skills.map((skill) => ({ name: `skills/${skill.folder}`, mode: MODES.folder, id: treeOf(skill) })),
      ),
    ),
  ]);
  await writer.save(db);
  return root;
}
