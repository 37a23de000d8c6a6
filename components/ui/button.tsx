import { clsx } from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ComponentProps } from "react";

import { Link } from "./link";

const VARIANTS = {
  primary: "border-transparent bg-ink text-page hover:opacity-85",
  secondary: "border-edge bg-page hover:bg-hover",
  danger: "border-edge bg-page text-bad hover:bg-bad-soft",
  quiet: "border-transparent text-muted hover:bg-hover hover:text-ink",
};

export interface ButtonStyle {
  variant?: keyof typeof VARIANTS;
  small?: boolean;
}

export function buttonClass({ variant = "secondary", small }: ButtonStyle): string {
  return clsx("button", small && "small", VARIANTS[variant]);
}

export function Button({
  variant,
  small,
  pending,
  onClick,
  className,
  children,
  ...props
}: ButtonStyle & ComponentProps<"button"> & { pending?: boolean }) {
  return (
    <button
      type="button"
      // Not `disabled`, which would drop the keyboard's focus.
      aria-disabled={pending || undefined}
      onClick={pending ? (event) => event.preventDefault() : onClick}
      className={clsx(buttonClass({ variant, small }), className)}
      {...props}
    >
      {pending && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, small, ...props }: ButtonStyle & ComponentProps<typeof Link>) {
  return <Link className={buttonClass({ variant, small })} {...props} />;
}

/** The reason is visible text and not a tooltip, because a phone has no hover. */
export function DisabledButton({ reason, children }: { reason: string; children: string }) {
  return (
    <span className="flex max-w-md items-center gap-2.5">
      <Button disabled>{children}</Button>
      <span className="text-xs wrap-anywhere text-muted">{reason}</span>
    </span>
  );
}
