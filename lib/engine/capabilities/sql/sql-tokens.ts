// Splits a statement into tokens, with what is inside brackets nested.

export interface SqlToken {
  kind: "word" | "name" | "string" | "number" | "parameter" | "variable" | "symbol" | "group";
  /** As written. For a group, its opening bracket. */
  text: string;
  start: number;
  end: number;
  children: SqlToken[];
}

const MAX_DEPTH = 50;

type Patterns = [SqlToken["kind"] | "space", RegExp][];

const POSTGRES: Patterns = [
  ["space", /[ \t\n\r\f]+|--[^\n\r]*|\/\*(?:(?!\/\*|\*\/)[^])*\*\//y],
  ["string", /'(?:[^'\\]|'')*'|(\$(?:[a-z_]\w*)?\$)[^]*?\1/iy],
  ["name", /"(?:[^"]|"")+"/y],
  ["parameter", /\$\d+(?![\w$])/y],
  ["number", /\d+(?:\.\d*)?(?:e[+-]?\d+)?/iy],
  ["word", /(?!u&)[a-z_\u0080-\uFFFF][\w$\u0080-\uFFFF]*/iy],
  ["symbol", /::|[()[\],;.:]|(?:(?!--|\/\*)[-+*/<>=~!@#%^&|`?])+/y],
];

/** These hold only in UTF-8, and without the SQL modes that change quoting. A skill's session is kept that way. */
const MYSQL: Patterns = [
  ["space", /[ \t\n\r\f\v]+|(?:#|--(?=[ \t\n\r\f\v]|$))[^\n]*/y],
  // The server runs what is in /*! and /*M!, and an optimizer hint can change a setting with SET_VAR.
  ["space", /\/\*(?![a-z]?!|\+)(?:(?!\/\*|\*\/)[^])*\*\/|\/\*\+(?:(?!set_var)[\w\s(),@.])*\*\//iy],
  ["string", /'(?:[^'\\]|\\[^]|'')*'|"(?:[^"\\]|\\[^]|"")*"/y],
  ["name", /`(?:[^`]|``)+`/y],
  ["parameter", /\$\d+(?![\w$])|\?/y],
  ["variable", /@@?[\w$.\u0080-\uFFFF]*/y],
  ["number", /\d+(?:\.\d*)?(?:e[+-]?\d+)?/iy],
  ["word", /[a-z_\u0080-\uFFFF][\w$\u0080-\uFFFF]*/iy],
  ["symbol", /<=>|->>?|:=|<>|[<>!]=|<<|>>|&&|\|\||(?!\/\*)[-+*/<>=~!%^&|(),;.]/y],
];

/**
 * Null if the statement can't be read with certainty. That includes nested comments, MySQL's executable comments, and in
 * Postgres Unicode escapes and a backslash in a string, whose meaning depends on a setting.
 */
export function tokenizeSql(sql: string, isMysql = false): SqlToken[] | null {
  const top: SqlToken[] = [];
  const open: SqlToken[] = [];
  for (let start = 0; start < sql.length;) {
    const match = matchAt(isMysql ? MYSQL : POSTGRES, sql, start);
    if (!match || open.length > MAX_DEPTH) return null;
    const { kind, text } = match;
    const end = start + text.length;
    const siblings = open.at(-1)?.children ?? top;
    if (text === ")" || text === "]") {
      const group = open.pop();
      if (!group) return null;
      group.end = end;
    } else if (text === "(" || text === "[") {
      open.push({ kind: "group", text, start, end, children: [] });
      siblings.push(open.at(-1)!);
    } else if (kind !== "space") siblings.push({ kind, text, start, end, children: [] });
    start = end;
  }
  return open.length === 0 ? top : null;
}

function matchAt(patterns: Patterns, sql: string, position: number) {
  for (const [kind, pattern] of patterns) {
    pattern.lastIndex = position;
    const text = pattern.exec(sql)?.[0];
    if (text) return { kind, text };
  }
  return null;
}

/** Whether the token is one of these symbols or unquoted words, which are given in lower case. */
export function isToken(token: SqlToken | undefined, ...texts: string[]): boolean {
  return (token?.kind === "word" || token?.kind === "symbol") && texts.includes(token.text.toLowerCase());
}

export function splitTokens(tokens: SqlToken[], separator: string): SqlToken[][] {
  const parts: SqlToken[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    if (isKeywordAt(tokens, index, separator)) parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts;
}

/** After a dot, a keyword is a column's name. The FROM of `IS DISTINCT FROM` starts no clause. */
function isKeywordAt(tokens: SqlToken[], index: number, ...keywords: string[]): boolean {
  return isToken(tokens[index], ...keywords) && !isToken(tokens[index - 1], ".", "distinct");
}

/** The tokens before the first of these keywords, and the rest from that keyword on. */
export function cutTokens(tokens: SqlToken[], ...keywords: string[]): [SqlToken[], SqlToken[]] {
  const index = tokens.findIndex((_, each) => isKeywordAt(tokens, each, ...keywords));
  return index < 0 ? [tokens, []] : [tokens.slice(0, index), tokens.slice(index)];
}

export function parametersIn(tokens: SqlToken[]): SqlToken[] {
  return flattenTokens(tokens).filter(({ kind }) => kind === "parameter");
}

/** All the tokens in their order, with those inside brackets. */
export function flattenTokens(tokens: SqlToken[]): SqlToken[] {
  return tokens.flatMap((token) => [token, ...flattenTokens(token.children)]);
}
