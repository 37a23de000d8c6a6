import { ancestorFolders } from "@/lib/engine/bundle/upload/paths";

/** In a workspace, an empty folder is an entry whose path ends in a slash. */
export const isFolderEntry = ({ path }: { path: string }) => path.endsWith("/");

/** The entries of `below` that remain when `above` is written over them. A file replaces a folder, and a folder a file. */
export function leftUncovered<Entry extends { path: string }>(
  below: Entry[],
  above: { path: string }[],
): Entry[] {
  const paths = new Set(above.map(({ path }) => path));
  const folders = new Set(above.flatMap(({ path }) => ancestorFolders(path)));
  return below.filter(
    ({ path }) =>
      !paths.has(path) &&
      !folders.has(path.replace(/\/$/, "")) &&
      !ancestorFolders(path).some((folder) => paths.has(folder)),
  );
}
