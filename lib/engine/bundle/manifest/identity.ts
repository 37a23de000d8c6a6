import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import { listOf, parseOrRefuse, section, text } from "./field-types";

const MAX_TAG_LENGTH = 100;

/** Other tools nest values, as in `triggers: {keywords: [...]}` or a description for each language. */
function leafValues(value: Json | undefined): (string | number | boolean)[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leafValues) : [value];
}
const flattened = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => leafValues(value as Json), schema);

/** The fields that both the frontmatter and the manifest may have. */
const identityFields = section({
  name: text.transform((name) => name.replace(/^[“‘]([^“”]*)[”’]$/, "$1")).optional(),
  description: z.preprocess((value) => leafValues(value as Json).join(" "), text).optional(),
  version: text.optional().catch("?"),
  changelog: text.optional().catch(undefined),
  tags: flattened(listOf(/[,，、]|(?:^|\s)#/))
    .refine(
      (tags) => tags.every((tag) => tag.length <= MAX_TAG_LENGTH),
      issue(msg("tag_too_long", "A tag can have at most {max} characters.", { max: MAX_TAG_LENGTH })),
    )
    .default([]),
  triggers: flattened(listOf(/\n/)).default([]),
});

export function readIdentity(fields: JsonObject, file: string): z.output<typeof identityFields> {
  // The Agent Skills format has no version or tags of its own, so authors put them under `metadata`.
  const { version = null, tags = null, triggers = null } = isObject(fields.metadata) ? fields.metadata : {};
  return parseOrRefuse(identityFields, { version, tags, triggers, ...fields }, file);
}
