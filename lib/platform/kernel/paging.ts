import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { number } from "./inputs";

const BAD_CURSOR = issue(msg("cursor_invalid", "This cursor is not from this list."));
const limit = number.int().min(1).max(LIMITS.pageSize).default(50);

/** For lists that are ranked afresh on each call: the cursor counts the items already seen. */
export const byOffset = {
  limit,
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, BAD_CURSOR)
    .transform(Number)
    .default(0),
};

/** For lists that get new items at the start: the cursor is the last item seen. */
export const byLastItem = (pattern: RegExp) => ({
  limit,
  cursor: z.string().regex(pattern, BAD_CURSOR).optional(),
});

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** `rows` were fetched with one more than `limit`, which shows whether there is a next page. */
export function toPage<Row>(
  rows: Row[],
  limit: number,
  cursorAfter: (last: Row) => string | number | bigint,
) {
  const items = rows.slice(0, limit);
  return { items, nextCursor: rows.length > limit ? String(cursorAfter(items.at(-1)!)) : null };
}

export function sliceToPage<Row>(all: Row[], { limit, cursor }: { limit: number; cursor: number }) {
  return toPage(all.slice(cursor, cursor + limit + 1), limit, () => cursor + limit);
}
