// An agent reads Markdown's source, and rendering drops parts of that. This remark plugin keeps them in view.

import type { Nodes, PhrasingContent, Root, RootContent } from "mdast";

import { revealHidden } from "./format";

const BLOCK_PARENTS = new Set(["root", "blockquote", "listItem", "footnoteDefinition"]);

export function showUnrendered(source: string, isValidLink: (target: string) => boolean) {
  const sourceOf = ({ position }: Nodes) => source.slice(position?.start.offset, position?.end.offset);
  const asCode = (node: Nodes): RootContent => ({
    type: "paragraph",
    children: [{ type: "inlineCode", value: sourceOf(node) }],
  });
  const aside = (text: string): PhrasingContent => ({ type: "text", value: ` (${revealHidden(text)})` });

  /** The nodes that replace a node. */
  function show(node: RootContent): RootContent[] {
    showChildren(node);
    switch (node.type) {
      case "definition":
        return [node, asCode(node)];
      // Shown in place, because a footnote without a reference would not be rendered at all.
      case "footnoteDefinition":
        return [
          {
            type: "blockquote",
            children: [{ type: "paragraph", children: [footnoteMark(node)] }, ...node.children],
          },
        ];
      case "footnoteReference":
        return [footnoteMark(node)];
      case "link":
      case "image": {
        const isBlank = node.type === "link" && !/^\[[^\]]*[\p{L}\p{N}]|^[^[]/u.test(sourceOf(node));
        const target = (isBlank || !isValidLink(node.url)) && node.url;
        return [node, ...[target, node.title].flatMap((text) => (text ? [aside(text)] : []))];
      }
      // The fence line can hold more than a language, such as the "!" that makes an agent run the block.
      case "code": {
        const info = [node.lang, node.meta].filter(Boolean).join(" ");
        return [
          /^[a-z\d+#]{0,12}$/i.test(info)
            ? node
            : { ...node, value: `\`\`\`${revealHidden(info)}\n${node.value}\n\`\`\`` },
        ];
      }
      // Without `align`, the renderer keeps the cells that have no heading.
      case "table":
        return [
          node.children.some((row) => row.children.length > (node.align?.length ?? 0))
            ? { ...node, align: null }
            : node,
        ];
      // Reveal again, because parsing turns a character reference such as &#x202E; into its character.
      case "text":
        return [{ ...node, value: revealHidden(node.value) }];
      default:
        return [node];
    }
  }

  function showChildren(node: Nodes): void {
    if (!("children" in node)) return;
    const holdsBlocks = BLOCK_PARENTS.has(node.type);
    // HTML is shown as text, and without a paragraph each block of it would run into the next.
    const asBlock = (child: RootContent): RootContent =>
      holdsBlocks && child.type === "html"
        ? {
            type: "paragraph",
            children: [child],
            data: { hProperties: { className: ["whitespace-pre-wrap"] } },
          }
        : child;
    Object.assign(node, { children: node.children.flatMap(show).map(asBlock) });
  }

  return () => (tree: Root) => showChildren(tree);
}

function footnoteMark({ label, identifier }: { label?: string | null; identifier: string }): PhrasingContent {
  return { type: "text", value: `[${revealHidden(label ?? identifier)}]` };
}
