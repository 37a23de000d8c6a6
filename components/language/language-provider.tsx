"use client";

import { createContext, type ReactNode, useMemo } from "react";
import { preload } from "react-dom";

import { useCatalog } from "#catalog";
import type { Language } from "@/lib/platform/messages/languages";
import { createTranslator } from "@/lib/platform/messages/translator";

import { withRichText } from "./console-translator";
import { LanguageContext } from "./use-t.client";

export const AvailableLanguages = createContext<Language[]>([]);

interface Props {
  language: string;
  languages: Language[];
  /** The language's messages are a file of their own, so that the browser caches them. English has none. */
  catalogUrl: string | null;
  children: ReactNode;
}

export function LanguageProvider({ language, languages, catalogUrl, children }: Props) {
  if (catalogUrl) preload(catalogUrl, { as: "fetch", crossOrigin: "anonymous" });
  const catalog = useCatalog(language, catalogUrl);
  const t = useMemo(() => withRichText(createTranslator(language, catalog)), [language, catalog]);
  return (
    <AvailableLanguages value={languages}>
      <LanguageContext value={t}>{children}</LanguageContext>
    </AvailableLanguages>
  );
}
