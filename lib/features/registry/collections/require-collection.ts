import { xor } from "es-toolkit";
import { z } from "zod";

import { groupName, lockNamedGroups, membersOf } from "@/lib/features/identity/shared/groups";
import { notify } from "@/lib/features/notifications/shared/notify";
import { can, permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { type Message, msg } from "@/lib/platform/messages/message";

import { lockCollections, markCollectionsChanged, unsafeFindCollection } from "./internal/stored-collection";
import { collectionAddress, collectionIdOf } from "./shared/collection-id";

export const requireCollection = defineMutation({
  name: "collections.require",
  summary: "Set the groups whose members get a collection without asking. Only an instance admin can.",
  route: "PUT /collections/{namespace}/{name}/required-for",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ ...collectionAddress, groups: z.array(groupName).max(100) }),
  output: z.object({
    groups: z.array(z.string()),
    unreached: z.number().describe("How many of their members can't see the namespace, and so get nothing"),
  }),
  target: collectionIdOf,
  async handle(input, { tx, authorize, person }) {
    await lockCollections(tx, input.namespace);
    const { id, namespace, title, requiredFor } = await authorize(
      unsafeFindCollection(tx, collectionIdOf(input)),
    );
    // Groups belong to the instance, so a namespace's admin has no say over their members' machines.
    const obstacle = permissionObstacle(person, "settings.manage", null);
    if (obstacle) throw obstacle;
    const groups = [...new Set(input.groups)].toSorted();
    await lockNamedGroups(tx, person, "groups", groups);

    const people = await membersOf(tx, [...groups, ...requiredFor]);
    const isIn = (names: string[], { memberOf }: Person) => names.some((name) => memberOf.includes(name));
    const unreached = people.filter(
      (each) => isIn(groups, each) && !can(each, "skills.read", namespace),
    ).length;
    const result = { groups, unreached };
    if (xor(groups, requiredFor).length === 0) return { result, audit: null };

    await tx.collection.update({ where: { id }, data: { requiredFor: groups } });
    await markCollectionsChanged(tx, namespace);
    const tell = (inGroups: string[], notInGroups: string[], title: Message) =>
      notify(
        tx,
        people.filter((each) => each.id !== person.id && isIn(inGroups, each) && !isIn(notInGroups, each)),
        { namespace, title, link: `/collections/${id}` },
      );
    const params = { actor: person.name, collection: title };
    await tell(
      groups,
      requiredFor,
      msg(
        "collection_required_of_you",
        "{actor} made the collection “{collection}” required for you",
        params,
      ),
    );
    await tell(
      requiredFor,
      groups,
      msg(
        "collection_optional_for_you",
        "{actor} made the collection “{collection}” optional for you",
        params,
      ),
    );
    return { result, audit: { before: { groups: requiredFor }, after: { groups } } };
  },
});
