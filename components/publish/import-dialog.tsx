"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { submitWith } from "@/components/ui/use-action";

import { readRepository, RepositoryFields, URL_HINT } from "./repository-fields";

type Repository = { url: string } & ReturnType<typeof readRepository>;

export function ImportDialog({ onImport }: { onImport: (repository: Repository) => void }) {
  const t = useT();
  // Kept for another try, since the dialog has closed by the time an import fails.
  const [last, setLast] = useState<Repository>();
  return (
    <Dialog
      trigger={t("Import from Git")}
      title={t("Import from Git")}
      description={t(
        "This imports the repository's skills once. To keep them in sync, add a source in Settings.",
      )}
    >
      {(close) => (
        <form
          method="post"
          className="space-y-4"
          onSubmit={submitWith((values) => {
            const repository = { url: values.text("url"), ...readRepository(values) };
            setLast(repository);
            close();
            onImport(repository);
          })}
        >
          <TextField
            label={t("Repository")}
            name="url"
            required
            hint={t(URL_HINT)}
            defaultValue={last?.url}
          />
          <RepositoryFields
            saved={last}
            tokenHint={t("Only needed for a private repository. The token isn't saved.")}
          />
          <Button type="submit" variant="primary">
            {t("Import skills")}
          </Button>
        </form>
      )}
    </Dialog>
  );
}
