"use client";

import { useRouter } from "next/navigation";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import {
  changePasswordAction,
  requestPasswordResetAction,
  resetPasswordAction,
  signOutEverywhereAction,
} from "@/lib/surfaces/web/actions";

import { NewPasswordField } from "./new-password-field";
import { signInWith } from "./sign-in-with";

export function ChangePasswordForm({ email }: { email: string }) {
  const t = useT();
  const router = useRouter();
  const changeAndStay: typeof changePasswordAction = async (input) => {
    const outcome = await changePasswordAction(input);
    if (!outcome.ok) return outcome;
    await signInWith(t, { email, password: input.password });
    router.refresh();
    return outcome;
  };
  return (
    <ActionForm
      action={changeAndStay}
      toInput={({ text }) => ({ current: text("current"), password: text("password") })}
      fields={["current", "password"]}
      submit={t("Change password")}
      result={() => (
        <Notice tone="good" title={t("Password changed")}>
          {t("You've been signed out of all other browsers.")}
        </Notice>
      )}
    >
      <TextField
        label={t("Current password")}
        name="current"
        type="password"
        autoComplete="current-password"
      />
      <NewPasswordField />
    </ActionForm>
  );
}

export function SignOutEverywhere() {
  const t = useT();
  return (
    <ActionForm
      action={signOutEverywhereAction}
      toInput={() => ({ everywhere: true as const })}
      onDone={() => location.assign("/sign-in")}
      variant="danger"
      submit={t("Sign out everywhere")}
    />
  );
}

export function RequestResetForm() {
  const t = useT();
  return (
    <ActionForm
      action={requestPasswordResetAction}
      toInput={({ text }) => ({ email: text("email") })}
      fields={["email"]}
      submit={t("Send link")}
      result={() => (
        <Notice tone="good" title={t("Check your email")}>
          {t("If that address belongs to an account with a password, you'll receive a reset link shortly.")}
        </Notice>
      )}
    >
      <TextField label={t("Email")} name="email" type="email" autoComplete="username" autoFocus />
    </ActionForm>
  );
}

export function ResetForm() {
  const t = useT();
  const resetAndSignIn: typeof resetPasswordAction = async (input) => {
    const outcome = await resetPasswordAction(input);
    if (outcome.ok) await signInWith(t, { email: outcome.value.email, password: input.password });
    return outcome;
  };
  return (
    <ActionForm
      action={resetAndSignIn}
      toInput={({ text }) => ({ secret: location.hash.slice(1), password: text("password") })}
      onDone={() => location.assign("/")}
      fields={["password"]}
      submit={t("Set password")}
    >
      <NewPasswordField autoFocus />
    </ActionForm>
  );
}
