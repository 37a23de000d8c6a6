"use client";

import { signIn } from "next-auth/react";
import { useTransition } from "react";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { type Role, ROLE_NAMES, ROLE_SUMMARIES, ROLES } from "@/lib/platform/kernel/roles";

import { signInWith } from "./sign-in-with";

export function SignInForm({ next }: { next: string }) {
  const t = useT();
  return (
    <ActionForm
      action={(credentials: { email: string; password: string }) => signInWith(t, credentials)}
      toInput={({ text }) => ({ email: text("email"), password: text("password") })}
      onDone={() => location.assign(next)}
      submit={t("Sign in")}
    >
      <TextField label={t("Email")} name="email" type="email" autoComplete="username" autoFocus />
      <TextField label={t("Password")} name="password" type="password" autoComplete="current-password" />
    </ActionForm>
  );
}

export function SignInByLink() {
  const t = useT();
  return (
    <ActionForm
      action={(secret: string) => signInWith(t, { secret }, "link")}
      toInput={() => location.hash.slice(1)}
      onDone={() => location.assign("/")}
      submit={t("Sign in")}
    />
  );
}

export function SsoButton({ name, next }: { name?: string; next: string }) {
  const t = useT();
  const [pending, startTransition] = useTransition();
  const startSignIn = () =>
    startTransition(async () => {
      await signIn("oidc", { callbackUrl: next });
    });
  return (
    <Button variant="primary" pending={pending} onClick={startSignIn}>
      {name ? t("Continue with {name}", { name }) : t("Continue with single sign-on")}
    </Button>
  );
}

export function DemoSignIn({ next }: { next: string }) {
  const t = useT();
  const { call, pending, problem } = useAction(
    (role: Role) => signInWith(t, { email: `${role}@example.com` }, "demo"),
    () => location.assign(next),
  );
  return (
    <div className="space-y-2">
      {problem && (
        <p role="alert" className="text-bad">
          {problem.detail}
        </p>
      )}
      {ROLES.toReversed().map((role) => (
        <button
          key={role}
          type="button"
          disabled={pending}
          onClick={() => call(role)}
          className="block w-full rounded-md border border-edge px-3 py-2 text-left hover:bg-hover disabled:opacity-50"
        >
          <span className="block font-medium">{t("Sign in as {role}", { role: ROLE_NAMES[role] })}</span>
          <span className="block text-xs text-muted">{t(ROLE_SUMMARIES[role])}</span>
        </button>
      ))}
    </div>
  );
}
