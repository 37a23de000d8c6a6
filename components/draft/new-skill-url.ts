import { withQuery } from "@/lib/surfaces/web/search-params";

/** Servers limit an address's length, and a Chinese character takes nine in it. */
const [MAX_REQUESTS, MAX_LENGTH] = [3, 150];

/** The page that starts a skill for requests that found none. They become its first examples. */
export function newSkillUrl(requests: string[]): string {
  const lines = requests
    .slice(0, MAX_REQUESTS)
    .map((request) => request.replace(/\s+/g, " ").slice(0, MAX_LENGTH));
  return withQuery("/drafts/new", { examples: lines.join("\n") });
}
