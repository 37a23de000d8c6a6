// Reads what a piece of code imports, without running it.

export interface Import {
  /** A dotted Python name, which starts with a dot if it is relative, or a JavaScript specifier. */
  name: string;
  /** In Python, the names after `import` in a `from` statement. Each may be a module too. */
  members: string[];
  /** Where the import is in the code. */
  offset: number;
  /** The code handles its absence. */
  isOptional: boolean;
  /** Whether it runs whenever the file is loaded, and not only in some function or branch. */
  isTopLevel: boolean;
}

const PYTHON_TEXT =
  /#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\[^]){0,9999}"?|'(?:[^'\\\n]|\\[^]){0,9999}'?/g;
const PYTHON_IMPORT =
  /(?:^|[;:]) {0,200}(?:from +([\w.]{1,200}) +import\b *(\([^()]{0,9999}\)|[^;\n]*)|import +([^;\n]+))/gm;
const NAMED_IMPORT = /\b(?:import_module|__import__)\(\s{0,99}["']([\w.]{1,200})["']/g;
const CATCHES_IMPORT_ERROR = /^except *:|^except\b.*\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b/;

const blank = (text: string) => text.replace(/[^\n]/g, " ");

/** Blanks comments and docstrings, and keeps every offset. */
export function withoutPythonComments(code: string): string {
  return code.replace(PYTHON_TEXT, (text) => (/^(#|"""|''')/.test(text) ? blank(text) : text));
}

export function readPythonImports(source: string): Import[] {
  const code = source.replace(PYTHON_TEXT, blank).replaceAll("\\\n", "  ").replaceAll("\t", " ");
  const isGuarded = findGuardedCode(code);
  const names = (list: string) => list.split(",", 50).flatMap((part) => /[\w.]+/.exec(part)?.[0] ?? []);
  const stated = [...code.matchAll(PYTHON_IMPORT)].flatMap(
    ({ 0: all, 1: from, 2: members, 3: list, index }) => {
      const offset = index + all.search(/\w/);
      const place = { offset, isOptional: isGuarded[offset] === 1, isTopLevel: offset === index };
      return from
        ? [{ name: from, members: names(members!), ...place }]
        : names(list!).map((name) => ({ name, members: [], ...place }));
    },
  );
  const named = [...source.matchAll(NAMED_IMPORT)].filter(({ index }) => code[index] !== " ");
  return [...stated, ...named.map((match) => mayImport(match[1]!, match.index))];
}

/** An import that the code may never reach. */
export function mayImport(name: string, offset: number): Import {
  return { name, members: [], offset, isOptional: true, isTopLevel: false };
}

/** Marks with 1 each character in a `try` statement that catches ImportError, or under `if TYPE_CHECKING`. */
function findGuardedCode(code: string): Uint8Array {
  const marks = new Uint8Array(code.length);
  const open: { start: number; indent: number; isGuard: boolean }[] = [];
  for (const { 0: line, 1: spaces, index } of `${code}\nend`.matchAll(/^( *)\S.*/gm)) {
    const [indent, statement] = [spaces!.length, line.trimStart()];
    const continues = /^(except|else|finally)\b|^\)/.test(statement);
    while (open.length > 0 && open.at(-1)!.indent >= indent + (continues ? 1 : 0)) {
      const { start, isGuard } = open.pop()!;
      if (isGuard) marks.fill(1, start, index);
    }
    if (open.at(-1)?.indent === indent && CATCHES_IMPORT_ERROR.test(statement)) open.at(-1)!.isGuard = true;
    const isGuard = /^if (\w+\.)?TYPE_CHECKING\b|^with (\w+\.)?suppress\(.{0,99}(Import|NotFound)Error/.test(
      statement,
    );
    // Python itself allows 100 levels of indentation.
    if ((isGuard || /^try *:/.test(statement)) && open.length < 100)
      open.push({ start: index, indent, isGuard });
  }
  return marks;
}

/** Strings and regular expressions, which are captured, and comments. */
const JAVASCRIPT_TEXT =
  /("(?:[^"\\\n]|\\.){0,9999}"?|'(?:[^'\\\n]|\\.){0,9999}'?|`[^`]*`?|\\.|(?<=[(,=:!&|?] ?)\/(?![/*])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,99}\]){1,999}\/?)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const JAVASCRIPT_IMPORT =
  /\b(?:import|export) type\b[^;"']{0,999}["']|(?<![.\w$])(?:from|import|(require|require\.resolve|import) ?\()\s{0,99}["']([^"'\s]{1,300})["']|\btry\s{0,9}\{|[{}]/g;

export function withoutJavaScriptComments(code: string): string {
  return code.replace(JAVASCRIPT_TEXT, (text, kept?: string) => kept ?? blank(text));
}

export function readJavaScriptImports(source: string): Import[] {
  const outsideText = source.replace(JAVASCRIPT_TEXT, blank);
  const imports: Import[] = [];
  let [depth, tryDepth] = [0, Infinity];
  for (const { 0: token, 1: call, 2: name, index } of source.matchAll(JAVASCRIPT_IMPORT)) {
    if (outsideText[index] === " ") continue;
    if (name) {
      const isOptional = Boolean(call) && depth >= tryDepth;
      imports.push({ name, members: [], offset: index, isOptional, isTopLevel: !call || depth === 0 });
    } else if (token === "}") {
      if (--depth < tryDepth) tryDepth = Infinity;
    } else if (token.endsWith("{")) {
      depth++;
      if (token !== "{") tryDepth = Math.min(tryDepth, depth);
    }
  }
  return imports;
}

/** The npm package that a specifier names. Null for a path, a URL or a private name. */
export function npmNameOf(specifier: string): string | null {
  return /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:\/|$)/.exec(specifier)?.[1] ?? null;
}
