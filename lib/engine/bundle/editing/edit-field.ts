// Changes one field of a SKILL.md's frontmatter or of a manifest. All other fields keep their exact text.

import { applyEdits, findNodeAtLocation, modify, parseTree } from "jsonc-parser";
import { type Document, isMap, isScalar, isSeq, type YAMLMap } from "yaml";

import type { Json } from "@/lib/platform/json/json";

import { splitInstructions } from "../manifest/instructions";
import { parseYaml } from "../yaml/parse-yaml";
import { needsRepair, repairYaml } from "../yaml/repair-yaml";

/** Sets the value at `path`, removes it if `value` is undefined, or gives its key a new name. */
export type FieldChange = { path: [string, ...string[]] } & (
  | { value: Json | undefined }
  | { renameTo: string }
);

/** Throws if the field's YAML is beyond repair. */
export function editField(file: string, text: string, change: FieldChange): string {
  if (/\.json$/i.test(file)) return editJson(text, change);
  if (!/\.md$/i.test(file)) return editYaml(text, change);
  const { frontmatter, body } = splitInstructions(text, file);
  const fields = frontmatter.replace(/^\n+/, "");
  if (!fields) return `---\n${editYaml("", change)}---\n\n${body}`;
  return text.replace(fields, () => editYaml(fields, change));
}

function editJson(text: string, change: FieldChange): string {
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } };
  if ("value" in change) return applyEdits(text, modify(text, change.path, change.value, options));
  const key = findNodeAtLocation(parseTree(text)!, change.path)!.parent!.children![0]!;
  return applyEdits(text, [
    { offset: key.offset, length: key.length, content: JSON.stringify(change.renameTo) },
  ]);
}

function editYaml(yaml: string, change: FieldChange): string {
  const [name, ...inner] = change.path;
  // The field's first line, and those that continue it, with any comments and blank lines between them.
  const found = new RegExp(
    `^(["']?)${name}\\1 *[:：].*(?:\\n(?:#.*\\n|\\n)*(?![\\w"'-]+ *[:：]|#|---|\`\`\`).+)*\\n?`,
    "im",
  ).exec(yaml);
  const written = found?.[0] ?? "";
  let document = parseField(written);
  if (needsRepair(document, written)) document = parseField(repairYaml(written));
  const key = isMap(document.contents) ? String(document.contents.items[0]!.key) : name;
  applyChange(document, [key, ...inner], change);

  const isRemoved = !isMap(document.contents) || document.contents.items.length === 0;
  const field = isRemoved ? "" : document.toString({ lineWidth: 0, indentSeq: !/^- /m.test(written) });
  if (found) return yaml.slice(0, found.index) + field + yaml.slice(found.index + written.length);
  return `${yaml}${yaml && !yaml.endsWith("\n") ? "\n" : ""}${field}`;
}

const parseField = (yaml: string): Document => parseYaml(yaml, { intAsBigInt: true, uniqueKeys: true });

function applyChange(document: Document, path: string[], change: FieldChange): void {
  if ("renameTo" in change) {
    const parent = document.getIn(path.slice(0, -1)) as YAMLMap;
    const { key } = parent.items.find((pair) => String(pair.key) === path.at(-1))!;
    if (isScalar(key)) key.value = change.renameTo;
    return;
  }
  const { value } = change;
  if (value === undefined) {
    if (document.hasIn(path)) document.deleteIn(path);
    return;
  }
  // A parent such as "metadata:" may be there with nothing in it.
  for (let depth = 1; depth < path.length; depth++)
    if (!isMap(document.getIn(path.slice(0, depth))))
      document.setIn(path.slice(0, depth), document.createNode({}));
  const old = document.getIn(path, true);
  if (isSeq(old) && Array.isArray(value)) {
    // An item that stays keeps its comment.
    const unused = [...old.items];
    old.items = value.map((item) => {
      const at = unused.findIndex((node) => isScalar(node) && node.value === item);
      return at >= 0 ? unused.splice(at, 1)[0] : document.createNode(item);
    });
  } else document.setIn(path, typeof value === "object" ? document.createNode(value) : value);
}
