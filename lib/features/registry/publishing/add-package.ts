import { validRange } from "@renovatebot/pep440";

import { isNpmDependency, isRequirement } from "@/lib/engine/bundle/manifest/packages";
import { toNpmDependencies } from "@/lib/engine/packages/table";
import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { unsafeFindVersion } from "../shared/find-version";
import { publishedView } from "../shared/skill-view";
import { otherAddedPackages, packageChange, publishPackages } from "./shared/change-packages";
import { prepareEdit } from "./shared/edits";

export const addPackage = defineMutation({
  name: "packages.add",
  summary:
    "Add a package to a skill without changing its files. This publishes a revision, and later versions keep the package.",
  route: "POST /skills/{skill}/versions/{version}/packages",
  permission: "skills.publish",
  input: packageChange
    .extend({
      package: text(200)
        .describe("Such as acme-sdk>=2 for Python, or acme-sdk@^2 for npm")
        .meta({ examples: ["acme-sdk"] }),
      provides: text(200)
        .regex(/^[@\w][\w./-]*$/, issue(msg("import_name_invalid", "Must be the name of an import.")))
        .optional()
        .describe("The import that the package provides, if its name differs"),
    })
    .refine(
      ({ ecosystem, package: spec }) =>
        ecosystem === "python"
          ? isRequirement(spec) && hasValidRange(spec)
          : Object.entries(toNpmDependencies([spec])).every((entry) => isNpmDependency(...entry)),
      {
        path: ["package"],
        error: issue(msg("package_spec_invalid", "Must be a package name, with an optional version.")),
      },
    ),
  output: publishedView,
  target: ({ skill, version }) => `${skill}@${version}`,
  prepare: async ({ skill, version }, { db, authorize, person }) =>
    prepareEdit(db, person, await authorize(unsafeFindVersion(db, `${skill}@${version}`)), []),
  async handle({ ecosystem, package: spec, provides = null }, { tx, person, prepared }) {
    const others = otherAddedPackages(prepared.base, { ecosystem, spec });
    if (others.length >= LIMITS.dependencies)
      throw new Refusal(
        "too_large",
        msg("added_packages_limit", "A skill can have up to {max} added packages. Remove one first.", {
          max: LIMITS.dependencies,
        }),
      );
    const { result, audit } = await publishPackages(tx, person, prepared, {
      addedPackages: [...others, { ecosystem, spec, provides }],
      changelog: msg("changelog_package_added", "Added the package {name}.", { name: spec }),
    });
    return { result, audit: { ...audit, after: { ...audit?.after, ecosystem, package: spec } } };
  },
});

/** Refuses what pip would, such as `acme 2`, `acme=2` or two names. */
function hasValidRange(requirement: string): boolean {
  const range = requirement.replace(/^[\w.-]+ ?(\[.*?\])?|;.*|[()]/g, "").trim();
  return range === "" || Boolean(validRange(range));
}
