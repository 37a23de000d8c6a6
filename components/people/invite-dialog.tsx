"use client";

import { useT } from "#use-t";
import { LanguageField } from "@/components/language/language-select";
import { CopyBlock } from "@/components/ui/copy";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { Role } from "@/lib/platform/kernel/roles";
import { createInvitationAction } from "@/lib/surfaces/web/actions";

import { RoleCheckboxes, type Scopes, ScopeSelect } from "./role-fields";

export function InviteDialog({ scopes }: { scopes: Scopes }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Invite someone")}
      look={{ variant: "primary" }}
      description={t("If the person already has an account, they get the roles immediately.")}
      action={createInvitationAction}
      toInput={({ text, all }) => ({
        email: text("email"),
        roles: all<Role>("roles"),
        namespace: text("namespace") || null,
        language: text("language"),
      })}
      fields={["email", "roles"]}
      submit={t("Send invitation")}
      result={({ outcome, email, url, warning }) => (
        <div className="space-y-3">
          <p className="wrap-anywhere">
            {outcome === "added" &&
              t("{email} already has an account, and now has these roles.", { email: email! })}
            {outcome === "emailed" &&
              t(
                "The invitation is being emailed to {email}. The link can be used once, and expires in 7 days.",
                { email: email! },
              )}
            {outcome === "link" &&
              t(
                "Send this link to {email}. It can be used once, expires in 7 days and won't be shown again.",
                { email: email! },
              )}
          </p>
          {url && <CopyBlock text={url} />}
          {warning && (
            <Notice tone="warn" title={t("Unverified account")}>
              {warning}
            </Notice>
          )}
        </div>
      )}
    >
      <TextField label={t("Email")} name="email" type="email" />
      <ScopeSelect
        scopes={scopes}
        hint={t("Only admins and auditors can see a private namespace without having a role in it.")}
      />
      <RoleCheckboxes held={[]} />
      <LanguageField label={t("Invitation language")} />
    </FormDialog>
  );
}
