import { z } from "zod";

import { slugify } from "@/lib/engine/bundle/naming/slug";
import { unsafeListNonAsciiNames } from "@/lib/features/registry/publishing/shared/id-resolver";
import { sha256 } from "@/lib/platform/digest";
import { invalidInput } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { newId, newSecret } from "@/lib/platform/ids";
import { namespaceName, number, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { listOf, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { listSharedVersions, sharedSkillsFilter, shareLinkView } from "./internal/share-links";

export const createShareLink = defineMutation({
  name: "shareLinks.create",
  summary:
    "Create a share link from which `npx skills add` installs some or all of a namespace's live skills. The link is shown only once.",
  route: "POST /share-links",
  permission: "skills.publish",
  consoleOnly: true,
  input: z.object({
    namespace: namespaceName,
    skills: z
      .array(text(300).min(1))
      .min(
        1,
        issue(
          msg("share_link_no_skills", "Choose at least one skill, or omit this field to share all skills."),
        ),
      )
      .max(LIMITS.pageSize)
      .optional(),
    expiresInDays: number.int().min(1).max(366),
  }),
  output: shareLinkView.extend({
    url: z.string(),
    leftOut: z
      .array(z.string())
      .describe("Skills that it doesn't serve now: not live, deprecated, server-only or too large"),
    unmetNeeds: z.array(z.string()).describe("Skills that its skills need, and that it doesn't serve"),
  }),
  target: (input) => input.namespace,
  async handle({ namespace, skills: names = [], expiresInDays }, { tx, authorizeNamespace, person }) {
    await authorizeNamespace(namespace);
    const nonAscii = await unsafeListNonAsciiNames(tx, namespace);
    const idOf = (given: string) =>
      nonAscii.find(({ name }) => name === given)?.id ?? `${namespace}/${slugify(given)}`;
    const skills = [...new Set(names.map((name) => (name.includes("/") ? name : idOf(name))))];
    const known = await tx.skill.findMany({
      where: sharedSkillsFilter({ namespace, skills }),
      select: { id: true, archivedAt: true },
    });
    const unknown = skills.filter((id) => !known.some((skill) => skill.id === id));
    if (unknown.length > 0)
      throw invalidInput([
        {
          field: "skills",
          message: msg("share_link_unknown_skills", "Not found in {namespace}: {skills}.", {
            namespace,
            skills: listOf(unknown),
          }),
        },
      ]);

    const secret = newSecret();
    const expiresAt = new Date(Date.now() + expiresInDays * 86_400_000);
    const link = await tx.shareLink.create({
      data: { id: newId("shr"), hash: sha256(secret), makerId: person.id, namespace, skills, expiresAt },
    });
    const versions = await listSharedVersions(tx, link);
    const served = new Set(versions.map(({ skillId }) => skillId));
    // They aren't added, because anyone with the link could read a skill that nobody chose to share.
    const unmetNeeds = [...new Set(versions.flatMap(({ requires }) => requires))].filter(
      (id) => !served.has(id),
    );
    const leftOut = known
      .filter(({ id, archivedAt }) => !served.has(id) && (!archivedAt || skills.length > 0))
      .map(({ id }) => id);
    return {
      result: {
        ...link,
        maker: person.name,
        url: `${readSettings().url}/share/${secret}`,
        leftOut,
        unmetNeeds,
      },
      audit: { target: link.id, after: { skills, expiresAt: expiresAt.toISOString() } },
    };
  },
});
