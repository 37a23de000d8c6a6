"use client";

import { useT } from "#use-t";
import { TextField } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/use-action";
import { phrase } from "@/lib/platform/messages/message";

export const URL_HINT = phrase(
  "The repository's https:// URL, or the URL of one of its folders on GitHub or GitLab.",
);

interface Props {
  saved?: { ref: string | null; path: string | null };
  tokenHint: string;
}

export function RepositoryFields({ saved, tokenHint }: Props) {
  const t = useT();
  return (
    <>
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <TextField
          label={t("Branch, tag or commit")}
          name="ref"
          placeholder={t("Default branch")}
          defaultValue={saved?.ref ?? ""}
        />
        <TextField
          label={t("Subfolder")}
          name="path"
          placeholder={t("Entire repository")}
          defaultValue={saved?.path ?? ""}
        />
      </div>
      <TextField
        label={t("Access token")}
        name="token"
        type="password"
        autoComplete="new-password"
        hint={tokenHint}
      />
    </>
  );
}

export function readRepository({ text }: FormValues) {
  return { ref: text("ref") || null, path: text("path") || null, token: text("token") || undefined };
}
