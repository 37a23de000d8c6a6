"use client";

import { clsx } from "clsx";
import { Star } from "lucide-react";

import { useT } from "#use-t";
import { WithError } from "@/components/ui/action-button";
import { useAction } from "@/components/ui/use-action";
import { setFavouriteAction } from "@/lib/surfaces/web/actions";

export function FavouriteButton({ skill, isFavourite }: { skill: string; isFavourite: boolean }) {
  const t = useT();
  const { call, pending, problem } = useAction(setFavouriteAction);
  // The star changes at once, and changes back if the call fails.
  const isOn = pending ? !isFavourite : isFavourite;
  return (
    <WithError error={problem?.detail}>
      <button
        type="button"
        aria-label={t("Favourite {skill}", { skill })}
        aria-pressed={isOn}
        title={isOn ? t("Remove from favourites") : t("Add to favourites")}
        onClick={() => pending || call({ skill, favourite: !isFavourite })}
        className="-m-2 rounded-md p-2 text-muted hover:text-ink print:hidden"
      >
        <Star className={clsx("size-4", isOn && "fill-current text-warn")} />
      </button>
    </WithError>
  );
}
