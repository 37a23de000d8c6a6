import { createElement, Fragment, type ReactNode } from "react";

import type { Param } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

type Tag = (children: ReactNode) => ReactNode;

export interface T extends Translator {
  /** A phrase with markup: `t.rich("Read <link>the guide</link>", { link: (text) => <a href="…">{text}</a> })`. */
  rich: (english: string, params: Record<string, Param | ReactNode | Tag>) => ReactNode;
}

/** Spread, since React wants a key on each element of an array. */
const together = (parts: ReactNode[]) => createElement(Fragment, null, ...parts);

export function withRichText(translator: Translator): T {
  const rich: T["rich"] = (english, params) => {
    const values = Object.entries(params).map(([name, value]) => [
      name,
      typeof value === "function" ? (parts: ReactNode[]) => value(together(parts)) : value,
    ]);
    return together(translator.parts<ReactNode>(english, Object.fromEntries(values) as never));
  };
  return Object.assign(translator.bind(null), translator, { rich });
}
