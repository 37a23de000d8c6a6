import { sha256 } from "@/lib/platform/digest";

export const MARKETPLACE_NAME = "skillyard";

/** The two parts can be told apart again, and the name can't be mistaken for one that ends in a hash. */
const PLAIN_ID = /^(?=.{3,64}$)(?!.*[/-][0-9a-f]{8}$)[a-z0-9]+\/[a-z0-9]+(-[a-z0-9]+)*$/;

/**
 * `namespace/name` as one word that agents accept. It depends on nothing else, so it never changes, and a hash sets
 * apart ids such as `a-b/c` and `a/b-c`.
 */
export function joinedName(id: string): string {
  if (PLAIN_ID.test(id)) return id.replace("/", "-");
  const words = id.match(/[a-z0-9]+/g) ?? ["skills"];
  return `${words.join("-").slice(0, 55).replace(/-$/, "")}-${sha256(id).slice(0, 8)}`;
}
