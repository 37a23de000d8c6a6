import querystring from "node:querystring";

import { invalidInput } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

import { resolveFrom } from "../upload/paths";

export interface GitLocation {
  url: string;
  /** A branch, a tag or a commit. Null is the default branch. */
  ref: string | null;
  /** The folder to look in. Null is the whole repository. */
  path: string | null;
}

/** A URL or `git@host:path`. The host can't start with a hyphen, which git or ssh would take for an option. */
const GIT_URL = /^((https?|ssh|git|file):\/\/(?!-)|\w[\w.-]*@\w[\w.-]*:(?!-))[^\s\p{Cc}]+$/u;
/** The address of a folder or a file, as GitHub and GitLab show it. */
const WEB_PAGE_URL =
  /^(https?:\/\/[^/]+\/(?:.+(?=\/-\/)|[^/]+\/[^/]+))(?:\/-)?\/(?:tree|blob)\/([^/]+)\/?(.*)$/;

export function isGitUrl(text: string): boolean {
  return GIT_URL.test(text);
}

/** `given` may include a ref and a folder, as `URL#REF:FOLDER` or as a web page's URL. `stated` overrides them. */
export function readGitLocation(
  given: string,
  stated: { ref?: string | null; path?: string | null } = {},
): GitLocation {
  const refuse = (field: string, message: Message) => invalidInput([{ field, message }]);
  if (!isGitUrl(given))
    throw refuse(
      "url",
      msg("repository_url_invalid", "Must be a repository URL, such as https://example.com/team/skills.git."),
    );
  const [, address = "", hashRef, hashPath] = /^([^#]*)(?:#([^:]*):?(.*))?$/.exec(given)!;
  const [, url = address, pageRef, pagePath = ""] = WEB_PAGE_URL.exec(address.replace(/\?.*/, "")) ?? [];

  const ref = stated.ref || pageRef || hashRef || null;
  if (ref && !/^[\p{L}\p{N}_][\p{L}\p{N}_./+@-]*$/u.test(ref))
    throw refuse("ref", msg("repository_ref_invalid", "Must be a branch, tag or commit."));
  const folder = stated.path || (pageRef ? querystring.unescape(pagePath) : hashPath) || ".";
  const path = resolveFrom(
    ".",
    folder.replaceAll("\\", "/").replace(/^\/+|(^|\/)skill\.(md|ya?ml|json)$/gi, ""),
  );
  if (path === null)
    throw refuse("path", msg("repository_path_invalid", "Must be a folder inside the repository."));
  return { url: url.replace(/\/+$/, ""), ref, path: path === "." ? null : path };
}

/** The name for a top-level skill that states none. */
export function nameOfLocation({ url, path }: GitLocation): string {
  return (path ?? url.replace(/\/?\.git$/, "")).split(/[/:]/).at(-1)!;
}
