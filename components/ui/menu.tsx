"use client";

// Loaded when a menu first opens, like `Modal`.

import { Menu as Base } from "@base-ui/react/menu";
import type { ComponentProps, ReactNode } from "react";

interface Props {
  trigger: Pick<ComponentProps<"button">, "aria-label" | "className" | "children">;
  items: { key: string; label: ReactNode; choose: () => void }[];
  disabled: boolean;
}

/** Takes the place of the button that was clicked, so it starts open. */
export function Menu({ trigger, items, disabled }: Props) {
  return (
    <Base.Root modal={false} defaultOpen>
      <Base.Trigger {...trigger} />
      <Base.Portal>
        <Base.Positioner sideOffset={4} align="end" className="z-50">
          <Base.Popup className="rounded-lg border border-edge bg-page p-1 shadow-lg outline-none">
            {items.map(({ key, label, choose }) => (
              <Base.Item
                key={key}
                disabled={disabled}
                onClick={choose}
                className="cursor-pointer rounded-md px-2.5 py-1.5 outline-none data-highlighted:bg-hover"
              >
                {label}
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
