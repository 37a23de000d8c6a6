import { portableName, shortenName } from "@/lib/engine/bundle/portable";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { sha256 } from "@/lib/platform/digest";

import { joinedName } from "../shared/plugin-name";

/**
 * The folder of each skill in a plugin. Of several skills with one slug, the one in the collection's own namespace keeps
 * it, or else the first, and the others have their namespace put in front.
 */
export function skillFolders(namespace: string, skillIds: string[]): Map<string, string> {
  const isOwn = (id: string) => Number(namespaceOf(id) === namespace);
  const folders = new Map<string, string>();
  const taken = new Set<string>();
  const ordered = skillIds.toSorted((a, b) => isOwn(b) - isOwn(a));
  const withHash = (id: string) => shortenName(`${joinedName(id)}-${sha256(id).slice(0, 16)}`);
  for (const nameOf of [portableName, joinedName, withHash]) {
    for (const id of ordered.filter((each) => !folders.has(each))) {
      // Windows can't make a folder that is named after a device.
      if (taken.has(nameOf(id)) || WINDOWS_DEVICE.test(nameOf(id))) continue;
      folders.set(id, nameOf(id));
      taken.add(nameOf(id));
    }
  }
  return folders;
}

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[1-9]|lpt\d|conin\$|conout\$) *(\.|$)/i;
/** What git or an agent would read as settings, with the short names that Windows gives git's files. */
const SETTINGS =
  /^(\.git(attributes|modules)?|\.(claude|codex|cursor)-plugin|\.skillyard-installed\.json|(git|gitatt|gitmod|gi7d29|gi7eba)~\d+)$/i;
/** macOS ignores these when it compares names. */
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const NOT_ON_WINDOWS = /[<>:"\\|?*\p{Cc}]|[. ]$/u;
const MAX_NAME_BYTES = 255;

/** Whether a skill's file may be in the repository. One name that git can't check out would fail everyone's pull. */
export function isSafePath(path: string): boolean {
  return path.split("/").every((written) => {
    const name = written.replace(INVISIBLE, "");
    const isRefused = [SETTINGS, WINDOWS_DEVICE, NOT_ON_WINDOWS].some((pattern) => pattern.test(name));
    return name !== "" && !isRefused && Buffer.byteLength(written) <= MAX_NAME_BYTES;
  });
}
