import type { Query } from "@/lib/surfaces/web/search-params";

/** Midnight in the server's zone, on a date from the filter or so many days after it. */
function midnight(date: string | undefined, daysAfter = 0): string | undefined {
  if (!date || !/^[12]\d{3}-\d\d-\d\d$/.test(date)) return undefined;
  const [year = 0, month = 0, day = 0] = date.split("-").map(Number);
  return new Date(year, month - 1, day + daysAfter).toISOString();
}

export function periodOf({ from, to }: Query): { since?: string; until?: string } {
  return { since: midnight(from), until: midnight(to, 1) };
}
