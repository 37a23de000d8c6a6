import { sumBy } from "es-toolkit";
import { z } from "zod";

import { visibleGroupNames } from "@/lib/features/identity/shared/groups";
import { permissionObstacle } from "@/lib/platform/kernel/access";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { contextSize, readContextSizes } from "../shared/context-size";
import { canSeeSkill } from "../shared/skill-id";
import { referenceOf } from "./internal/candidates";
import { collectionSummary, resolutionView } from "./internal/collection-view";
import { deletionObstacle, changeObstacle, unsafeFindCollection } from "./internal/stored-collection";
import { collectionAddress, collectionIdOf } from "./shared/collection-id";
import { resolveCollections } from "./shared/resolve-collections";

const collectionDetail = collectionSummary.extend({
  skills: z.array(z.string()).describe("As they were listed, with their pins"),
  ...resolutionView.shape,
  context: contextSize.describe("Of all the skills that you get by installing it"),
  contextBySkill: z.record(z.string(), contextSize),
  revision: z.number(),
  updatedAt: z.date(),
  obstacles: z
    .object({ edit: messageView.nullable(), delete: messageView.nullable() })
    .describe("Why you can't change or delete it"),
});
export type CollectionDetail = z.output<typeof collectionDetail>;

export const getCollection = defineQuery({
  name: "collections.get",
  summary: "Get a collection, with the versions that you get by installing it.",
  route: "GET /collections/{namespace}/{name}",
  permission: "skills.read",
  input: z.object(collectionAddress),
  output: collectionDetail,
  target: collectionIdOf,
  async handle(input, { db, authorize, person }) {
    const collection = await authorize(unsafeFindCollection(db, collectionIdOf(input)));
    const [found] = await resolveCollections(db, person, { ids: [collection.id] });
    // It may have been deleted in between.
    const resolved = await authorize(found ?? null);
    const groups = collection.requiredFor.length > 0 ? await visibleGroupNames(db, person) : [];
    const forbidden = permissionObstacle(person, "skills.publish", collection.namespace);
    const contextBySkill = await readContextSizes(db, resolved.skills);
    const sizes = Object.values(contextBySkill);
    return {
      context: { always: sumBy(sizes, ({ always }) => always), onUse: sumBy(sizes, ({ onUse }) => onUse) },
      contextBySkill,
      ...collection,
      ...resolved,
      skills: collection.members.filter(({ skillId }) => canSeeSkill(person, skillId)).map(referenceOf),
      installs: resolved.skills,
      requiredFor: collection.requiredFor.filter((group) => groups.includes(group)),
      obstacles: {
        edit: (forbidden ?? changeObstacle(person, collection))?.reason ?? null,
        delete: (forbidden ?? deletionObstacle(collection))?.reason ?? null,
      },
    };
  },
});
