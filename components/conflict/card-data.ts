import type { Segment } from "@/lib/engine/matching/shared-terms";
import type { ConflictView } from "@/lib/features/routing/conflicts/list-conflicts";

/** A text in parts, of which every second one is shared with the other skill. It is half the size of its segments. */
export type Marked = string[];

function toMarked(segments: Segment[]): Marked {
  const parts = [""];
  for (const { text, shared } of segments)
    if (shared) parts.push(text, "");
    else parts[parts.length - 1] += text;
  return parts;
}

/** A conflict as it is sent to the browser. */
export function toCard(conflict: ConflictView) {
  const sides = conflict.sides.map((side) => ({
    ...side,
    name: toMarked(side.name),
    description: toMarked(side.description),
    triggers: side.triggers.map(toMarked),
  }));
  return { ...conflict, sides };
}

export type Card = ReturnType<typeof toCard>;
export type CardSide = Card["sides"][number];
