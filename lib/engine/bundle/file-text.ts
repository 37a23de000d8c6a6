// A file as its interpreter or an agent will read it. The scan, the file viewer and the diff all show this text.

import { isUtf8 } from "node:buffer";

import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

import { type Message, msg } from "@/lib/platform/messages/message";

import type { BundleFile } from "./read-bundle";
import { baseName } from "./upload/paths";

const KINDS = {
  python: /\.pyw?$|^#!.*python/,
  javascript: /\.([cm]?[jt]s|[jt]sx)$|^#!.*\b(node|deno|bun)\b/,
  shell: /\.(sh|bash|zsh|ksh|fish|command|psm?1|bat|cmd)$|^#!/,
  prose: /\.(mdx?|markdown|txt|rst)$/,
};
const OTHER_CODE = /\.(rb|pl|php|lua|r|go|rs|java|swift|vbs|applescript|exe|dll|so|dylib|pyc|node|wasm|jar)$/;
/** PowerShell and our TypeScript loader follow a byte-order mark. Other interpreters read the bytes as they are. */
const FOLLOWS_BOM = /\.(psm?1|[cm]?ts)$/;
/** Consecutive ASCII words, which real UTF-16 text never has. */
const ASCII_WORDS = /[a-z]{2} [ -~]{10}/;
const PYTHON_CODING = /^(?:[^\n]*\n)?[ \t\f]*#[^\n]*?coding[:=][ \t]*([\w.-]+)/;
/** Encodings that decode every ASCII byte as UTF-8 does, whatever byte comes before it. */
const PLAIN_CODING = /^(utf[-_]?8|(us-)?ascii|latin|iso[-_]?8859|cp125)/i;

export interface FileText {
  kind: keyof typeof KINDS | "data";
  /** Bytes that aren't text are U+FFFD. Null for a binary file. */
  text: string | null;
  /** Why `text` may differ from what an interpreter runs. */
  encodingProblem: Message | null;
}

export function readFileText(file: Omit<BundleFile, "hash">): FileText {
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const path = file.path.toLowerCase();
  const shebang = /^#!.*/.exec(bytes.toString("latin1", 0, 100))?.[0] ?? "";
  const kind =
    (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((each) =>
      [path, shebang].some((sign) => KINDS[each].test(sign)),
    ) ?? "data";
  const bomEncoding = getBOMEncoding(bytes) ?? "utf-8";
  const isUtf16 = bomEncoding !== "utf-8";
  const mayBeScript =
    !baseName(path).includes(".") && (file.executable || isUtf16 || /^(scripts|bin)\//.test(path));
  const isCode = kind === "data" ? OTHER_CODE.test(path) || mayBeScript : kind !== "prose";
  const isDisguised = isUtf16 && ASCII_WORDS.test(bytes.toString("latin1"));

  const encoding = isDisguised || (isCode && !FOLLOWS_BOM.test(path)) ? "utf-8" : bomEncoding;
  const isBinary = kind === "data" && !isUtf16 && bytes.includes(0);
  const text = isBinary ? null : new TextDecoder(encoding).decode(bytes);
  const encodingProblem = isDisguised
    ? msg(
        "encoding_disguised",
        "The file starts with a UTF-16 byte-order mark, but contains ASCII text that an editor won't show.",
      )
    : isCode
      ? findEncodingProblem(bytes, kind)
      : null;
  return { kind, text, encodingProblem };
}

/** Interpreters disagree on which characters end a line, and therefore on where a comment ends. */
export function withUnixLineEnds(text: string, kind: FileText["kind"]): string {
  if (kind === "shell") return text.replaceAll("\r\n", "\n");
  return text.replace(kind === "javascript" ? /\r\n?|[\u2028\u2029]/g : /\r\n?/g, "\n");
}

function findEncodingProblem(bytes: Buffer, kind: FileText["kind"]): Message | null {
  if (!isUtf8(bytes)) return msg("encoding_not_utf8", "The file is not valid UTF-8.");
  if (bytes.includes(0)) return msg("encoding_nul_bytes", "The file contains NUL bytes.");
  if (kind !== "python") return null;
  const coding = PYTHON_CODING.exec(withUnixLineEnds(bytes.toString(), kind))?.[1];
  return coding && !PLAIN_CODING.test(coding)
    ? msg("encoding_declared", "The file tells Python to decode it as {encoding}.", {
        encoding: coding.slice(0, 40),
      })
    : null;
}
