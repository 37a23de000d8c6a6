import { withCanariesFor } from "@/lib/features/registry/canaries/shared/canary-audience";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { pageOf } from "@/lib/platform/kernel/paging";

import { unsafeListInstallable } from "./internal/installable";
import { findEntry, resourceEntry, skillLocation, toEntries } from "./internal/resources";

const PAGE_SIZE = 50;

export const listResourceSkills = defineQuery({
  name: "resources.list",
  summary: "List skills in the format of MCP's skills extension: every installable skill, or the named one.",
  route: "GET /resources",
  permission: "skills.read",
  input: skillLocation.partial().extend({ cursor: text(300).optional() }),
  output: pageOf(resourceEntry),
  async handle({ namespace, name, cursor }, { db, person }) {
    if (namespace && name) {
      const skill = await findEntry(db, person, namespace, name);
      return { items: skill ? [skill.entry] : [], nextCursor: null };
    }
    const visible = { namespace: { in: namespacesWhere(person, "skills.read", namespace) } };
    const { versions, next } = await unsafeListInstallable(db, visible, { after: cursor, take: PAGE_SIZE });
    // Clients show this list to the model, so a user-only skill can be found only by its name.
    const offered = (await withCanariesFor(db, person.id, versions)).filter(({ userOnly }) => !userOnly);
    return { items: (await toEntries(db, offered)).map(({ entry }) => entry), nextCursor: next };
  },
});
