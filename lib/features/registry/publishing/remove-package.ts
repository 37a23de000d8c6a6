import { Refusal } from "@/lib/platform/errors/errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { publishedView } from "../shared/skill-view";
import { manifestOf, unsafeFindVersion } from "../shared/versions";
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
      throw new Refusal("not_found", `The package ${spec} was not added to this version.`);
    const { result, audit } = await publishPackages(tx, person, prepared, {
      addedPackages,
      changelog: `Removed the package ${spec}.`,
    });
    return { result, audit: { ...audit, after: { ...audit?.after, ecosystem, package: spec } } };
  },
});
