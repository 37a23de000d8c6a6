import { slugify } from "@/lib/engine/bundle/naming/slug";
import { issue } from "@/lib/platform/errors/zod-errors";
import { namespaceName, text } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

export const MAX_COLLECTION_SLUG = 64;
export const MAX_COLLECTION_DESCRIPTION = 1000;

/** The fields that name a collection. The name may be in any script, and its slug is what counts. */
export const collectionAddress = {
  namespace: namespaceName,
  name: text(100)
    .refine(
      (name) => slugify(name) !== "",
      issue(msg("collection_name_invalid", "Must contain a letter or a digit.")),
    )
    .refine(
      (name) => slugify(name).length <= MAX_COLLECTION_SLUG,
      issue(
        msg("collection_name_too_long", "Too long. The ID made from it can have at most {max} characters.", {
          max: MAX_COLLECTION_SLUG,
        }),
      ),
    ),
};

export function collectionIdOf({ namespace, name }: { namespace: string; name: string }): string {
  return `${namespace}/${slugify(name)}`;
}
