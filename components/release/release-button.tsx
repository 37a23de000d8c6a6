"use client";

import type { ComponentProps } from "react";

import { useT } from "#use-t";
import { WithError } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { errorAt } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import { releaseVersionAction } from "@/lib/surfaces/web/actions";

interface Props extends Pick<ComponentProps<typeof Button>, "small" | "variant" | "children"> {
  input: Parameters<typeof releaseVersionAction>[0];
}

/** Makes a version live. If that would break a redirect, shows a warning and asks for confirmation. */
export function ReleaseButton({ input, children, ...look }: Props) {
  const t = useT();
  const { call, pending, problem } = useAction(releaseVersionAction);
  const warning = errorAt(problem, "force");
  return (
    <WithError error={warning ?? problem?.detail}>
      <Button
        {...look}
        {...(warning && { variant: "danger" })}
        pending={pending}
        onClick={() => call({ ...input, force: warning !== undefined })}
      >
        {warning ? t("Release anyway") : children}
      </Button>
    </WithError>
  );
}
