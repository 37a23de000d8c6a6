"use client";

import { type ReactNode, useRef, useState } from "react";

import { Button, type ButtonStyle } from "./button";
import { useOnDemand } from "./use-on-demand";

interface Props extends ButtonStyle {
  trigger: ReactNode;
  title: string;
  description?: string;
  /** Mounted again each time the dialog opens. */
  children: (close: () => void) => ReactNode;
}

export function Dialog({ trigger, title, description, children, ...look }: Props) {
  const [Modal, load] = useOnDemand(async () => (await import("./modal")).Modal);
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = () => setOpen(false);
  return (
    <>
      <Button
        {...look}
        ref={button}
        aria-haspopup="dialog"
        aria-expanded={open}
        onPointerEnter={load}
        onClick={() => {
          load();
          setOpen(true);
        }}
      >
        {trigger}
      </Button>
      {Modal && (
        <Modal open={open} close={close} title={title} description={description} finalFocus={button}>
          {children(close)}
        </Modal>
      )}
    </>
  );
}
