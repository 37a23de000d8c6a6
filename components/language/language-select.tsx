"use client";

import { clsx } from "clsx";
import { Languages } from "lucide-react";
import { use } from "react";

import { useT } from "#use-t";
import { buttonClass } from "@/components/ui/button";
import { SelectField } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { chooseLanguageAction } from "@/lib/surfaces/web/choose-language";

import { AvailableLanguages } from "./language-provider";

/** Each language is named in itself, for someone who can't read the present one. */
function useChoices(): [tag: string, name: string][] {
  return use(AvailableLanguages).map(({ tag, name }) => [tag, name]);
}

/** Changes the console's language at once. A native list lies over the button, unseen. */
export function LanguageSwitch({ iconOnly }: { iconOnly?: boolean }) {
  const t = useT();
  const choices = useChoices();
  const { call } = useAction(chooseLanguageAction);
  return (
    <span className={clsx(buttonClass({ variant: "quiet" }), "relative has-focus-visible:outline-2")}>
      <Languages aria-hidden />
      {!iconOnly && <span aria-hidden>{new Map(choices).get(t.language)}</span>}
      <select
        aria-label={t("Language")}
        title={t("Language")}
        className="absolute inset-0 size-full cursor-pointer bg-page text-ink opacity-0"
        value={t.language}
        onChange={({ target }) => call(target.value)}
      >
        {choices.map(([tag, name]) => (
          <option key={tag} value={tag} lang={tag}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

/** The account's setting, which may also follow the browser. */
export function AccountLanguage({ chosen }: { chosen: string | null }) {
  const t = useT();
  const { call, problem } = useAction(chooseLanguageAction);
  return (
    <SelectField
      key={chosen}
      label={t("Display language")}
      hint={t("Used for the console and for your email.")}
      error={problem?.detail}
      choices={[["", t("Same as browser")], ...useChoices()]}
      defaultValue={chosen ?? ""}
      onChange={({ target }) => call(target.value || null)}
    />
  );
}

/** A form's field for the language that someone else gets messages in. The reader's own by default. */
export function LanguageField({ label, chosen }: { label: string; chosen?: string }) {
  const t = useT();
  return (
    <SelectField label={label} name="language" choices={useChoices()} defaultValue={chosen ?? t.language} />
  );
}
