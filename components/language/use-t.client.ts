// `#use-t` in a client component. See "imports" in package.json.

import { createContext, use } from "react";

import { inEnglish } from "@/lib/platform/messages/translator";

import { type T, withRichText } from "./console-translator";

export const LanguageContext = createContext(withRichText(inEnglish));

/** The reader's translator. */
export function useT(): T {
  return use(LanguageContext);
}
