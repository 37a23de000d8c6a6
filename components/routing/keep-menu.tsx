"use client";

import { Menu } from "@base-ui/react/menu";
import { ChevronDown } from "lucide-react";

import { useT } from "#use-t";
import { buttonClass } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";
import { phrase } from "@/lib/platform/messages/message";
import { keepRequestAction } from "@/lib/surfaces/web/actions";

const KINDS = [
  {
    kind: "example",
    label: phrase("Example request"),
    hint: phrase("Similar requests will match this skill."),
  },
  {
    kind: "should",
    label: phrase("Golden case: should match"),
    hint: phrase("The skill's owner is notified if it stops matching."),
  },
  {
    kind: "should_not",
    label: phrase("Golden case: should not match"),
    hint: phrase("The skill's owner is notified if it starts matching."),
  },
] as const;

interface Props {
  skill: string;
  text: string;
  /** A model's suggestion can only become an example. */
  modelWritten?: boolean;
}

/** Saves a request as an example or a golden case of a skill. */
export function KeepMenu({ skill, text, modelWritten }: Props) {
  const t = useT();
  const { call, pending, problem, result } = useAction(keepRequestAction);
  const saved = result?.kind === "example" ? t("Saved as an example") : t("Saved as a golden case");
  if (result) return <output className="text-xs leading-7 text-good">{saved}</output>;
  return (
    <>
      <Menu.Root modal={false}>
        <Menu.Trigger
          aria-label={t("Save as an example or golden case for {skill}", { skill })}
          className={buttonClass({ small: true })}
        >
          {t("Save as")} <ChevronDown />
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Positioner sideOffset={4} align="end" className="z-50">
            <Menu.Popup className="rounded-lg border border-edge bg-page p-1 shadow-lg outline-none">
              {KINDS.filter(({ kind }) => kind === "example" || !modelWritten).map(
                ({ kind, label, hint }) => (
                  <Menu.Item
                    key={kind}
                    disabled={pending}
                    onClick={() => call({ skill, text, kind, modelWritten })}
                    className="cursor-pointer rounded-md px-2.5 py-1.5 outline-none data-highlighted:bg-hover"
                  >
                    {t(label)} <span className="block text-xs text-muted">{t(hint)}</span>
                  </Menu.Item>
                ),
              )}
            </Menu.Popup>
          </Menu.Positioner>
        </Menu.Portal>
      </Menu.Root>
      {problem && (
        <span role="alert" className="basis-full text-xs text-bad">
          {problem.detail}
        </span>
      )}
    </>
  );
}
