// An agent reads Markdown's source, and rendering usually drops parts of that. This tree keeps them all.

import MarkdownIt, { type StateBlock, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

import { runWithTimeout } from "#timeout";

export type MarkdownNode = string | MarkdownElement;

export interface MarkdownElement {
  /** An HTML tag, or `html` for a block of HTML, which is shown as text. */
  tag: string;
  children: MarkdownNode[];
  /** As markdown-it names them, such as `href` and `title`. A code block has its fence's `info`. */
  attributes?: Record<string, string | undefined>;
}

/** Rendering can't leave the main thread, and its time grows with the number of elements. */
const MAX_TOKENS = 15_000;
/** markdown-it drops blocks that are nested deeper, and rendering is recursive. */
const MAX_NESTING = 100;

const parser = new MarkdownIt({ html: true, linkify: true, maxNesting: MAX_NESTING })
  .disable("strip_references")
  // CommonMark alone misreads emphasis beside Chinese punctuation, as in `**注意：**不要`.
  .use(cjkFriendly);
parser.block.ruler.before("reference", "footnote", readFootnote, { alt: ["paragraph", "reference"] });
// Only web addresses become links by themselves: `zod@4.1.12` would pass for an email address.
parser.linkify.set({ fuzzyEmail: false }).add("ftp:", null).add("//", null);
// Targets stay as they were written. The renderer decides which of them a reader may follow.
parser.validateLink = () => true;
parser.normalizeLink = parser.normalizeLinkText = (url) => url;

/** Null if the text is too much to show as Markdown. Some takes quadratic time to parse. */
export function parseMarkdown(text: string, timeoutMs?: number): MarkdownNode[] | null {
  try {
    const tokens = runWithTimeout(() => parser.parse(text, {}), timeoutMs);
    const all = tokens.flatMap((token) => (token.type === "inline" ? token.children! : token));
    if (all.length > MAX_TOKENS || all.some(({ level }) => level >= MAX_NESTING - 1)) return null;
    return toTree(tokens, text.split(/\r\n?|\n/));
  } catch {
    return null;
  }
}

/** Makes a footnote a paragraph where it stands. One with no space, as is usual in Chinese, would pass for a link's target. */
function readFootnote(state: StateBlock, start: number, end: number, isProbe: boolean): boolean {
  const text = state.src.slice(state.bMarks[start]! + state.tShift[start]!, state.eMarks[start]);
  if (!/^\[\^[^\s\]]+\]:/.test(text)) return false;
  if (isProbe) return true;
  let next = start + 1;
  while (next < end && !state.isEmpty(next) && state.sCount[next]! > state.sCount[start]!) next++;
  state.push("footnote_open", "p", 1);
  const content = state.getLines(start, next, state.blkIndent, false).trim();
  Object.assign(state.push("inline", "", 0), { content, children: [] });
  state.push("footnote_close", "p", -1);
  state.line = next;
  return true;
}

function toTree(tokens: Token[], lines: string[]): MarkdownNode[] {
  const root: MarkdownNode[] = [];
  const open: { token?: Token; children: MarkdownNode[] }[] = [{ children: root }];
  for (const token of tokens) {
    if (token.nesting === 1) open.push({ token, children: [] });
    else if (token.nesting === 0) open.at(-1)!.children.push(...toLeaves(token, lines));
    else {
      const { token: opening, children } = open.pop()!;
      const { type, tag, hidden, map } = opening!;
      if (type === "tr_open" && open.at(-1)!.token?.tag === "tbody")
        children.push(...extraCells(lines[map![0]]!, children.length));
      // A paragraph in a tight list has no element.
      open.at(-1)!.children.push(...(hidden ? children : [{ tag, children, ...attributesOf(opening!) }]));
    }
  }
  return root;
}

function toLeaves(token: Token, lines: string[]): MarkdownNode[] {
  const { type, tag, content, info, map } = token;
  switch (type) {
    case "inline":
      return toTree(token.children!, lines);
    case "text":
    case "html_inline":
      return [content];
    case "softbreak":
      return ["\n"];
    case "html_block":
      return [{ tag: "html", children: [content.trimEnd()] }];
    case "fence":
    case "code_block":
      return [{ tag: "pre", children: [content.replace(/\n$/, "")], attributes: { info: info.trim() } }];
    case "reference_definition":
      return [{ tag: "p", children: [{ tag: "code", children: [lines.slice(...map!).join("\n")] }] }];
    default:
      return [{ tag, children: content ? [content] : [], ...attributesOf(token) }];
  }
}

function attributesOf({ attrs }: Token): Pick<MarkdownElement, "attributes"> {
  return attrs ? { attributes: Object.fromEntries(attrs.map(([name, value]) => [name, String(value)])) } : {};
}

/** One cell for all that a table's row has beyond its last heading. */
function extraCells(line: string, columns: number): MarkdownElement[] {
  const row = line
    .replace(/^[ \t>]*/, "")
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "");
  const extra = row
    .split(/(?<!\\)\|/)
    .slice(columns)
    .join("|")
    .trim();
  return extra ? [{ tag: "td", children: [extra] }] : [];
}
