"use client";

import { useT } from "#use-t";
import { CopyBlock } from "@/components/ui/copy";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { createTokenAction } from "@/lib/surfaces/web/actions";

import { readTokenLimits, TokenLimitFields } from "./token-limit-fields";

interface Props {
  namespaces: string[];
  /** A service account's address. By default, the token is the user's own. */
  owner?: string;
}

export function TokenDialog({ namespaces, owner }: Props) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("New token")}
      look={{ variant: "primary" }}
      title={t("New API token")}
      description={
        owner &&
        t(
          "The token acts as {owner}, and works only while you are an instance admin. You can't approve its runs or review the versions that it publishes.",
          { owner },
        )
      }
      action={createTokenAction}
      toInput={(values) => ({ owner, name: values.text("name"), ...readTokenLimits(values) })}
      fields={["name"]}
      submit={t("Create token")}
      result={({ token }) => (
        <div className="space-y-3">
          <p>
            {t(
              "Copy the token now. It won't be shown again. The command line reads it from SKILLYARD_TOKEN.",
            )}
          </p>
          <CopyBlock text={token} />
        </div>
      )}
    >
      <TextField
        label={t("Name")}
        name="name"
        hint={t(
          "This name is shown to approvers and in the audit log, next to each request that the token makes.",
        )}
      />
      <TokenLimitFields namespaces={namespaces} scope={owner ? "run" : "full"} />
    </FormDialog>
  );
}
