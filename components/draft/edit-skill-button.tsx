"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";

import { WithError } from "@/components/ui/action-button";
import { Button, type ButtonStyle } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";
import { editSkillAction } from "@/lib/surfaces/web/actions";

import { hashOfPlace } from "./editor/place";

interface Props extends ButtonStyle {
  skill: string;
  /** By default, the newest version that is live or in review. */
  version?: string;
  /** The file to open. */
  file?: string;
  children: ReactNode;
}

/** Opens the user's draft of a skill, and starts one if there is none. */
export function EditSkillButton({ skill, version, file, children, ...look }: Props) {
  const router = useRouter();
  const { call, pending, problem } = useAction(editSkillAction, ({ id }) =>
    router.push(`/drafts/${id}${file ? hashOfPlace(file) : ""}`),
  );
  return (
    <WithError error={problem?.detail}>
      <Button {...look} pending={pending} onClick={() => call({ skill, version })}>
        {children}
      </Button>
    </WithError>
  );
}
