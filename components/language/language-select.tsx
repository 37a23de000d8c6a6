"use client";

import { Languages } from "lucide-react";

import { useT } from "#use-t";
import { WithError } from "@/components/ui/action-button";
import { useAction } from "@/components/ui/use-action";
import type { Language } from "@/lib/platform/messages/languages";
import { chooseLanguageAction } from "@/lib/surfaces/web/choose-language";

interface Props {
  languages: Language[];
  /** The account's own choice, where the list also offers to follow the browser. */
  chosen?: string | null;
}

/** Changes the language at once. Each is named in itself, for someone who can't read the present one. */
export function LanguageSelect({ languages, chosen }: Props) {
  const t = useT();
  const { call, problem } = useAction(chooseLanguageAction);
  const value = chosen === undefined ? t.language : (chosen ?? "");
  return (
    <WithError error={problem?.detail}>
      <Languages aria-hidden className="size-4 text-muted" />
      <select
        key={value}
        aria-label={t("Language")}
        className="control"
        defaultValue={value}
        onChange={({ target }) => call(target.value || null)}
      >
        {chosen !== undefined && <option value="">{t("Same as browser")}</option>}
        {languages.map(({ tag, name }) => (
          <option key={tag} value={tag} lang={tag}>
            {name}
          </option>
        ))}
      </select>
    </WithError>
  );
}
