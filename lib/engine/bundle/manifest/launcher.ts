// Instructions start a script through many programs. Skillyard chooses the interpreter itself, so these are dropped.

const LAUNCHER =
  /^(?:(?:(?:\/usr(?:\/local)?|\.?venv)?\/bin\/)?(?:python[\d.]*|node|bash|sh|env)|py|uv|poetry|pipenv|nohup|npx|bunx?|tsx|ts-node|\$\{?BUN_X\}?)$/;
/** Words that may follow a launcher, and that change nothing in the sandbox. */
const WITHOUT_EFFECT =
  /^(?:run|-[3Bmquy]|--(?:yes|quiet|script|no-project|no-warnings|experimental-strip-types))$/;
/** Options of `uv run` that take a value. A script's packages are found from its imports. */
const WITH_VALUE = /^--(?:with|with-requirements|python)(=|$)/;

/** The script and its arguments, from a command such as `npx -y bun scripts/main.ts a.md`. */
export function dropLauncher(command: string[]): string[] {
  if (!LAUNCHER.test(command[0] ?? "")) return command;
  let start = 1;
  while (start < command.length) {
    const word = command[start]!;
    const option = WITH_VALUE.exec(word);
    if (!option && !LAUNCHER.test(word) && !WITHOUT_EFFECT.test(word)) break;
    start += option && !option[1] ? 2 : 1;
  }
  return command.slice(start);
}
