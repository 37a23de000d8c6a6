import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";

import {
  deletionObstacle,
  lockCollections,
  markCollectionsChanged,
  unsafeFindCollection,
} from "./internal/stored-collection";
import { collectionAddress, collectionIdOf } from "./shared/collection-id";

export const deleteCollection = defineMutation({
  name: "collections.delete",
  summary: "Delete a collection that is required for no group. Its skills stay in the catalog.",
  route: "DELETE /collections/{namespace}/{name}",
  permission: "skills.publish",
  input: z.object(collectionAddress),
  output: z.object({ id: z.string() }),
  target: collectionIdOf,
  async handle(input, { tx, authorize }) {
    await lockCollections(tx, input.namespace);
    const collection = await authorize(unsafeFindCollection(tx, collectionIdOf(input)));
    const obstacle = deletionObstacle(collection);
    if (obstacle) throw obstacle;
    const { id, namespace, title, description } = collection;
    await tx.collection.delete({ where: { id } });
    await markCollectionsChanged(tx, namespace);
    return { result: { id }, audit: { before: { title, description } } };
  },
});
