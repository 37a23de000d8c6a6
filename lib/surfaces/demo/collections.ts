import { requireCollection } from "@/lib/features/registry/collections/require-collection";
import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { execute } from "@/lib/platform/kernel/execute";

import type { DemoTeam } from "./people";

const COLLECTIONS = [
  {
    namespace: "default",
    name: "Engineering basics",
    description: "What every engineer's agent needs to review a change and ship it.",
    skills: ["default/code-review", "default/release-notes"],
  },
  {
    namespace: "support",
    name: "客服工具",
    description: "一线客服处理工单、投诉和配送问题时使用的技能。",
    skills: [
      "support/address-checker@stable",
      "support/gong-dan-fen-lei",
      "support/parcel-tracker",
      "support/postcode-check",
      "support/tou-su-hui-fu",
    ],
  },
  {
    namespace: "finance",
    name: "Month end",
    description: "For closing the books and minuting the review meeting.",
    skills: ["finance/month-end-close", "default/hui-yi-ji-yao", "support/currency-converter"],
  },
];

export async function addCollections({ admin, publisher }: DemoTeam): Promise<void> {
  for (const collection of COLLECTIONS) await execute(setCollection, publisher, collection);
  await execute(requireCollection, admin, {
    namespace: "finance",
    name: "Month end",
    groups: ["finance-team"],
  });
}
