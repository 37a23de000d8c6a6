// The open file is in the address's fragment, so that links to it and the back button need no request.

export interface Place {
  path: string;
  line: number | null;
}

export const FORM_HASH = "#form";

export function hashOfPlace(path: string, line?: number | null): string {
  return `#${new URLSearchParams({ file: path, ...(line && { line: String(line) }) }).toString()}`;
}

/** Null for the form, and undefined for a fragment that means something else, such as a heading of the preview. */
export function placeOfHash(hash: string): Place | null | undefined {
  if (hash === "" || hash === FORM_HASH) return null;
  const fields = new URLSearchParams(hash.split("#")[1]);
  const path = fields.get("file");
  return path ? { path, line: Number(fields.get("line")) || null } : undefined;
}
