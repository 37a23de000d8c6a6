"use client";

import { signIn } from "next-auth/react";
import { useTransition } from "react";

import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { type Role, ROLE_SUMMARIES, ROLES } from "@/lib/platform/kernel/roles";
import { inEnglish } from "@/lib/platform/messages/translator";

import { signInWith } from "./sign-in-with";

export function SignInForm({ next }: { next: string }) {
  return (
    <ActionForm
      action={signInWith}
      toInput={({ text }) => ({ email: text("email"), password: text("password") })}
      onDone={() => location.assign(next)}
      submit="Sign in"
    >
      <TextField label="Email" name="email" type="email" autoComplete="username" autoFocus />
      <TextField label="Password" name="password" type="password" autoComplete="current-password" />
    </ActionForm>
  );
}

export function SignInByLink() {
  return (
    <ActionForm
      action={(secret: string) => signInWith({ secret }, "link")}
      toInput={() => location.hash.slice(1)}
      onDone={() => location.assign("/")}
      submit="Sign in"
    />
  );
}

export function SsoButton({ name, next }: { name: string; next: string }) {
  const [pending, startTransition] = useTransition();
  const startSignIn = () =>
    startTransition(async () => {
      await signIn("oidc", { callbackUrl: next });
    });
  return (
    <Button variant="primary" pending={pending} onClick={startSignIn}>
      Continue with {name}
    </Button>
  );
}

export function DemoSignIn({ next }: { next: string }) {
  const { call, pending, problem } = useAction(
    (role: Role) => signInWith({ email: `${role}@example.com` }, "demo"),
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
          <span className="block font-medium">Sign in as the {role}</span>
          <span className="block text-xs text-muted">{inEnglish(ROLE_SUMMARIES[role])}</span>
        </button>
      ))}
    </div>
  );
}
