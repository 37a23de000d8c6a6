// An existing skill keeps its id, even if its name would get a different slug today.

import { maxBy, memoize, once } from "es-toolkit";

import { stepSkillReference } from "@/lib/engine/bundle/manifest/chain";
import { skillsNamedBy } from "@/lib/engine/bundle/manifest/manifest";
import type { NeededSkill } from "@/lib/engine/bundle/manifest/needed-skills";
import { slugify } from "@/lib/engine/bundle/naming/slug";
import {
  findSlugCollisions,
  type SlugCollision,
  slugWithPlugin,
} from "@/lib/engine/bundle/naming/slug-collisions";
import { type Bundle, readBundle } from "@/lib/engine/bundle/read-bundle";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import { countShared, termsIn } from "@/lib/engine/matching/tokens";
import type { Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import { groupBy } from "@/lib/platform/group-by";
import type { Actor } from "@/lib/platform/kernel/actor";

import { namespaceOf, slugOf } from "../../shared/skill-id";
import { normalizeName } from "../internal/same-skill-rule";

/** Only these names have slugs that depend on a dictionary or a folder. */
const NOT_ASCII = /[^ -~]/;

interface NamedSkill {
  id: string;
  name: string;
  plugin: string | null;
}

/** Resolves the ids of the skills in one upload or edit. */
export class IdResolver {
  readonly #namedIn = memoize((namespace: string) => unsafeListNonAsciiNames(this.db, namespace));
  readonly #byNormalizedName = once(async () =>
    groupBy(await this.#namedIn(this.namespace), ({ name }) => normalizeName(name)),
  );
  /** The ids of this upload's skills, keyed by the id that a chain step would derive from their names. */
  readonly #uploadedIds = new Map<string, string>();
  readonly #collisions = once(() => findSlugCollisions(this.sources));
  readonly #pluginSources = once(
    () =>
      new Map(
        this.sources.map((source) => [
          `${slugify(source.plugin?.name ?? "")}:${slugify(source.folderName)}`,
          source,
        ]),
      ),
  );
  /** For a needed skill, whose own turn may come later in the upload. Null if it can't be read. */
  readonly #slugOfSource = memoize(async (source: SkillSource) => {
    const bundle = await readBundle(source).catch(asRefusal);
    return bundle instanceof Refusal ? null : this.#chooseSlug(bundle);
  });

  constructor(
    private readonly db: Db,
    private readonly actor: Actor,
    private readonly namespace: string,
    private readonly sources: SkillSource[] = [],
  ) {}

  async resolve<Read extends Bundle>(bundle: Read): Promise<Read> {
    const slug = await this.#chooseSlug(bundle);

    if (NOT_ASCII.test(bundle.name))
      this.#uploadedIds.set(`${this.namespace}/${slugify(bundle.name)}`, `${this.namespace}/${slug}`);
    this.#uploadedIds.set(`${this.namespace}/${slug}`, `${this.namespace}/${slug}`);
    const plugins = bundle.written.source.memberOf?.map(({ name }) => slugify(name)) ?? [];
    return this.resolveNames({ ...bundle, slug }, plugins);
  }

  /** Resolves the other skills that a bundle names: its steps, and those that it needs, which its own plugins supply first. */
  async resolveNames<Read extends Bundle>(bundle: Read, plugins: string[]): Promise<Read> {
    const requires: NeededSkill[] = [];
    for (const needed of bundle.requires) {
      const namespace = needed.namespace ?? this.namespace;
      let slug: string | null = null;
      if (namespace === this.namespace)
        for (const plugin of needed.plugin ? [needed.plugin] : plugins)
          slug ??= await this.#findInPlugin(plugin, needed.slug);
      slug ??= slugOf(await this.#findNamedId(`${namespace}/${needed.slug}`));
      requires.push({ ...needed, namespace, slug });
    }
    return this.#resolveSteps({ ...bundle, requires });
  }

  /** A plugin's skill has the plugin's name in its slug if another plugin has a skill of the same name. */
  async #findInPlugin(plugin: string, slug: string): Promise<string | null> {
    const qualified = slugWithPlugin({ slug, plugin: { slug: plugin } });
    if (await this.db.skill.count({ where: { id: `${this.namespace}/${qualified}`, plugin } }))
      return qualified;
    const source = this.#pluginSources().get(`${plugin}:${slug}`);
    return source ? this.#slugOfSource(source) : null;
  }

  async #chooseSlug(bundle: Bundle): Promise<string> {
    const collisions = (await this.#collisions()).get(bundle.slug) ?? [];
    const own = await this.#findSlugOfName(bundle);
    return bundle.plugin ? this.#choosePluginSlug({ ...bundle, slug: own }, collisions) : own;
  }

  /** A step may refer to a skill by name. The manifest reader made a slug from that name, which may not be the real one. */
  async #resolveSteps<Read extends Bundle>(bundle: Read): Promise<Read> {
    const { chain } = bundle.manifest;
    if (!chain) return bundle;
    const steps = [];
    for (const step of chain.steps) {
      const [written = ""] = stepSkillReference(step, this.namespace).split("@");
      const id = await this.#findNamedId(written);
      steps.push(id === written ? step : { ...step, skill: step.skill.replace(/[^/@]+(?=@|$)/, slugOf(id)) });
    }
    const manifest = { ...bundle.manifest, chain: { ...chain, steps } };
    return { ...bundle, manifest, dependsOn: skillsNamedBy(manifest) };
  }

  async #findNamedId(id: string): Promise<string> {
    const namespace = namespaceOf(id);
    const isHidden = this.actor.kind === "person" && !this.actor.rolesByNamespace.has(namespace);
    if (isHidden || (await this.db.skill.count({ where: { id } })) > 0) return id;
    const named = await this.#namedIn(namespace);
    return this.#uploadedIds.get(id) ?? named.find(({ name }) => slugify(name) === slugOf(id))?.id ?? id;
  }

  async #findSlugOfName({ name, slug, plugin }: Bundle): Promise<string> {
    if (!NOT_ASCII.test(name) || !normalizeName(name)) return slug;
    const same = (await this.#byNormalizedName()).get(normalizeName(name)) ?? [];
    const belongsToOtherPlugin = (other: NamedSkill) =>
      other.plugin !== null &&
      other.plugin !== plugin?.slug &&
      slugOf(other.id).startsWith(`${other.plugin}-`);
    const slugs = same.filter((other) => !belongsToOtherPlugin(other)).map(({ id }) => slugOf(id));
    return slugs.includes(slug) ? slug : (slugs[0] ?? slug);
  }

  /** The plain slug, unless another plugin's skill has it or other skills in this upload would get it too. */
  async #choosePluginSlug(bundle: Bundle, collisions: SlugCollision[]): Promise<string> {
    const [plain, qualified] = [bundle.slug, slugWithPlugin(bundle)];
    const skills = await this.db.skill.findMany({
      where: { id: { in: [plain, qualified].map((slug) => `${this.namespace}/${slug}`) } },
      select: {
        id: true,
        plugin: true,
        sourcePath: true,
        currentVersion: { select: { description: true, digest: true } },
      },
    });
    const plugin = bundle.plugin?.slug;
    if (skills.some((skill) => slugOf(skill.id) === qualified && skill.plugin === plugin)) return qualified;
    const existing = skills.find(({ id }) => slugOf(id) === plain);
    if (!existing) return collisions.length > 0 ? qualified : plain;

    const { description = "", digest } = existing.currentVersion ?? {};
    // The plugin may have been renamed. If no plugin is recorded, the colliding skill with the closest description gets the id.
    const isSame =
      existing.plugin === plugin ||
      existing.sourcePath === bundle.written.source.path ||
      (existing.plugin === null
        ? collisions.length === 0 ||
          (!existing.sourcePath && mostSimilarOf(collisions, description).plugin === plugin)
        : digest === bundle.digest && collisions.length === 0);
    return isSame ? plain : qualified;
  }
}

/** The skills of a namespace whose ids can't be worked out from their names alone. */
export function unsafeListNonAsciiNames(db: Db, namespace: string): Promise<NamedSkill[]> {
  return db.$queryRaw<NamedSkill[]>`
    SELECT s.id, s.plugin, v.name FROM skills s JOIN versions v ON v.id = s.current_version_id
    WHERE s.namespace = ${namespace} AND v.name ~ '[^ -~]' ORDER BY s.id`;
}

function mostSimilarOf(collisions: SlugCollision[], description: string): SlugCollision {
  const terms = termsIn(description);
  const likeness = (other: SlugCollision) => {
    const theirs = termsIn(other.description);
    return countShared(terms, theirs) / Math.max(terms.size, theirs.size, 1);
  };
  return maxBy(collisions, likeness)!;
}
