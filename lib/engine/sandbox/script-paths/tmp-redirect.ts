// How a path under /tmp is redirected. Used outside the jail and inside it, and repeated in runtime/skillyard/_tmp.py.

export const TMP_VARIABLE = "SKILLYARD_TMP";

export interface TmpRedirect {
  folder: string;
  /** Names in the real /tmp that the run needs, such as its own folder's. */
  kept: string[];
}

const AS_ARGUMENT = /(?<=^|^-[\w:-]+=|file:\/\/)\/tmp(?=$|\/([^/]*))/g;
const IN_COMMAND = /(?<=^|[\s"'`=<>(]|:-|file:\/\/)\/tmp(?=$|[\s"'`;)}]|\/([\w.-]*))/g;

function redirector(pattern: RegExp) {
  return (text: string, { folder, kept }: TmpRedirect): string =>
    text.replace(pattern, (found, name?: string) => (name && kept.includes(name) ? found : folder));
}

/** For a path, an option's value or a file URL. */
export const redirectArgument = redirector(AS_ARGUMENT);
/** For shell code. */
export const redirectCommand = redirector(IN_COMMAND);
