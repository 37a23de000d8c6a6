"use client";

// Loaded when a dialog first opens, since Base UI would add an eighth to every page's scripts.

import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";

import { useT } from "#use-t";

import { buttonClass } from "./button";

interface Props extends Pick<Base.Popup.Props, "aria-label" | "finalFocus"> {
  open: boolean;
  close: () => void;
  /** A dialog that has a title holds a form, so a click beside it doesn't close it. */
  title?: string;
  description?: string;
  children: ReactNode;
}

const POPUP_CLASS =
  "fixed top-[10vh] left-1/2 z-50 max-h-[80vh] w-[calc(100vw-2rem)] max-w-lg -translate-x-1/2 overflow-y-auto rounded-xl border border-edge bg-page shadow-2xl outline-none";

export function Modal({ open, close, title, description, children, ...popup }: Props) {
  const t = useT();
  return (
    <Base.Root open={open} onOpenChange={close} disablePointerDismissal={title !== undefined}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 z-40 bg-veil" />
        {title === undefined ? (
          <Base.Popup {...popup} className={POPUP_CLASS}>
            {children}
          </Base.Popup>
        ) : (
          <Base.Popup {...popup} className={`${POPUP_CLASS} dialog-form scroll-pb-20 p-5`}>
            <Base.Title className="pr-8 text-base font-semibold wrap-anywhere">{title}</Base.Title>
            {description && <Base.Description className="mt-1 text-muted">{description}</Base.Description>}
            <div className="mt-4">{children}</div>
            <Base.Close
              aria-label={t("Close")}
              className={`${buttonClass({ variant: "quiet", small: true })} absolute top-4 right-4`}
            >
              <X />
            </Base.Close>
          </Base.Popup>
        )}
      </Base.Portal>
    </Base.Root>
  );
}
