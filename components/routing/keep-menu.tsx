"use client";

import { ChevronDown } from "lucide-react";

import { useT } from "#use-t";
import { buttonClass } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";
import { useOnDemand } from "@/components/ui/use-on-demand";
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
  const [Menu, open] = useOnDemand(async () => (await import("@/components/ui/menu")).Menu);
  const saved = result?.kind === "example" ? t("Saved as an example") : t("Saved as a golden case");
  if (result) return <output className="text-xs leading-7 text-good">{saved}</output>;
  const trigger = {
    "aria-label": t("Save as an example or golden case for {skill}", { skill }),
    className: buttonClass({ small: true }),
    children: (
      <>
        {t("Save as")} <ChevronDown />
      </>
    ),
  };
  const items = KINDS.filter(({ kind }) => kind === "example" || !modelWritten).map(
    ({ kind, label, hint }) => ({
      key: kind,
      label: (
        <>
          {t(label)} <span className="block text-xs text-muted">{t(hint)}</span>
        </>
      ),
      choose: () => call({ skill, text, kind, modelWritten }),
    }),
  );
  return (
    <>
      {Menu ? (
        <Menu trigger={trigger} items={items} disabled={pending} />
      ) : (
        <button type="button" aria-haspopup="menu" onClick={open} {...trigger} />
      )}
      {problem && (
        <span role="alert" className="basis-full text-xs text-bad">
          {problem.detail}
        </span>
      )}
    </>
  );
}
