import { Refusal } from "@/lib/platform/errors/errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { unsafeFindVersion } from "../shared/find-version";
import { publishedView } from "../shared/skill-view";
import { manifestOf } from "../shared/versions";
import { otherAddedPackages, packageChange, publishPackages } from "./shared/change-packages";
import { prepareEdit } from "./shared/edits";

export const removePackage = defineMutation({
  name: "packages.remove",
  summary: "Remove a package that was added to a skill. This publishes a revision.",
  route: "POST /skills/{skill}/versions/{version}/packages/remove",
  permission: "skills.publish",
  input: packageChange.extend({ package: text(200).min(1) }),
  output: publishedView,
  target: ({ skill, version }) => `${skill}@${version}`,
  prepare: async ({ skill, version }, { db, authorize, person }) =>
    prepareEdit(db, person, await authorize(unsafeFindVersion(db, `${skill}@${version}`)), []),
  async handle({ ecosystem, package: spec }, { tx, person, prepared }) {
    const addedPackages = otherAddedPackages(prepared.base, { ecosystem, spec });
    if (addedPackages.length === (manifestOf(prepared.base).needs.addedPackages ?? []).length)
      throw new Refusal(
        "not_found",
        msg("package_not_added", "The package {name} isn't one of this version's added packages.", {
          name: spec,
        }),
      );
    const { result, audit } = await publishPackages(tx, person, prepared, {
      addedPackages,
      changelog: msg("changelog_package_removed", "Removed the package {name}.", { name: spec }),
    });
    return { result, audit: { ...audit, after: { ...audit?.after, ecosystem, package: spec } } };
  },
});
