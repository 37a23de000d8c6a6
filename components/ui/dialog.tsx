"use client";

import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useT } from "#use-t";

import { buttonClass, type ButtonStyle } from "./button";

export const BACKDROP_CLASS = "fixed inset-0 z-40 bg-veil";
export const POPUP_CLASS =
  "fixed top-[10vh] left-1/2 z-50 max-h-[80vh] w-[calc(100vw-2rem)] max-w-lg -translate-x-1/2 overflow-y-auto rounded-xl border border-edge bg-page shadow-2xl outline-none";

interface Props extends ButtonStyle {
  trigger: ReactNode;
  title: string;
  description?: string;
  /** Mounted again each time the dialog opens. */
  children: (close: () => void) => ReactNode;
}

export function Dialog({ trigger, title, description, children, ...look }: Props) {
  const t = useT();
  const [open, setOpen] = useState(false);
  return (
    <Base.Root open={open} onOpenChange={setOpen} disablePointerDismissal>
      <Base.Trigger className={buttonClass(look)}>{trigger}</Base.Trigger>
      <Base.Portal>
        <Base.Backdrop className={BACKDROP_CLASS} />
        <Base.Popup className={`${POPUP_CLASS} dialog-form scroll-pb-20 p-5`}>
          <Base.Title className="pr-8 text-base font-semibold wrap-anywhere">{title}</Base.Title>
          {description && <Base.Description className="mt-1 text-muted">{description}</Base.Description>}
          <div className="mt-4">{children(() => setOpen(false))}</div>
          <Base.Close
            aria-label={t("Close")}
            className={`${buttonClass({ variant: "quiet", small: true })} absolute top-4 right-4`}
          >
            <X />
          </Base.Close>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
