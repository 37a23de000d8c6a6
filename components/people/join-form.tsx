"use client";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { TextField } from "@/components/ui/field";
import { msg } from "@/lib/platform/messages/message";
import { acceptInvitationAction, claimInvitationAction } from "@/lib/surfaces/web/actions";

import { NewPasswordField } from "./new-password-field";
import { signInWith } from "./sign-in-with";

interface Props {
  secret: string;
  /** Null if the invitation lets the user choose an email address. */
  email: string | null;
  /** False if the user will sign in through single sign-on. */
  takesPassword: boolean;
}

export function JoinForm({ secret, email, takesPassword }: Props) {
  const t = useT();
  const join: typeof acceptInvitationAction = async (input) => {
    const outcome = await acceptInvitationAction(input);
    if (outcome.ok && takesPassword)
      await signInWith(t, { email: outcome.value.email, password: input.password });
    return outcome;
  };
  return (
    <ActionForm
      action={join}
      toInput={({ text }) => ({
        secret,
        name: text("name"),
        email: text("email"),
        password: takesPassword ? text("password") : undefined,
      })}
      onDone={() => location.assign("/")}
      fields={["name", "email", "password"]}
      submit={t("Create account")}
    >
      <TextField label={t(msg("person_name", "Name"))} name="name" autoComplete="name" autoFocus />
      <TextField
        label={t("Email")}
        name="email"
        type="email"
        autoComplete="username"
        defaultValue={email ?? ""}
        readOnly={email !== null}
        className="read-only:bg-panel"
      />
      {takesPassword && <NewPasswordField label={t("Password")} />}
    </ActionForm>
  );
}

export function ClaimForm({ secret }: { secret: string }) {
  const t = useT();
  return (
    <ActionForm
      action={claimInvitationAction}
      toInput={() => ({ secret })}
      onDone={() => location.assign("/")}
      submit={t("Accept invitation")}
    />
  );
}
