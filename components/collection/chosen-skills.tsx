"use client";

import { X } from "lucide-react";
import { useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { List } from "@/components/ui/layout";
import { useAction } from "@/components/ui/use-action";
import { LIMITS } from "@/lib/platform/limits";
import { getSkillAction } from "@/lib/surfaces/web/actions";

import { SearchBox } from "./search-box";

export interface ChosenSkill {
  skillId: string;
  name: string;
  /** A version's number or a label. Null follows the live version. */
  pin: string | null;
}

const SHOWN_AT_ONCE = 20;

export function ChosenSkills({
  chosen,
  onChange,
}: {
  chosen: ChosenSkill[];
  onChange: (chosen: ChosenSkill[]) => void;
}) {
  const t = useT();
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const matching = chosen.filter(({ skillId, name }) => `${skillId} ${name}`.toLowerCase().includes(filter));

  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="font-medium">
        {t("In this collection ({count, number})", { count: chosen.length })}
      </legend>
      <p className="text-xs text-muted">
        {t(
          "Each skill follows its live version unless you pin it, and the skills that it needs come with it. Up to {max, number} skills.",
          { max: LIMITS.collectionSkills },
        )}
      </p>
      {(chosen.length > SHOWN_AT_ONCE || filter) && (
        <SearchBox label={t("Find in this collection")} onSearch={(text) => setFilter(text.toLowerCase())} />
      )}
      {matching.length > 0 && (
        <List>
          {matching.slice(0, shown).map((skill) => (
            <li key={skill.skillId} className="flex flex-wrap items-center justify-end gap-2 px-3 py-2">
              <p className="min-w-0 grow basis-48 wrap-anywhere">
                <span className="font-medium">{revealHidden(skill.name)}</span>{" "}
                <span className="text-xs text-muted">{skill.skillId}</span>
              </p>
              <div className="flex items-center gap-2">
                <PinField
                  skill={skill}
                  onPin={(pin) => onChange(chosen.map((each) => (each === skill ? { ...each, pin } : each)))}
                />
                <Button
                  small
                  variant="quiet"
                  aria-label={t("Remove {name}", { name: skill.name })}
                  onClick={() => onChange(chosen.filter((each) => each !== skill))}
                >
                  <X />
                </Button>
              </div>
            </li>
          ))}
        </List>
      )}
      {matching.length > shown && (
        <Button small onClick={() => setShown(shown + 5 * SHOWN_AT_ONCE)}>
          {t("Show more ({count, number} left)", { count: matching.length - shown })}
        </Button>
      )}
    </fieldset>
  );
}

/** The list of versions replaces the button that had the focus. */
const takeFocus = (select: HTMLSelectElement | null) => select?.focus();

/** A skill's versions are loaded only when someone wants to pin it. */
function PinField({
  skill: { skillId, name, pin },
  onPin,
}: {
  skill: ChosenSkill;
  onPin: (pin: string | null) => void;
}) {
  const t = useT();
  const { call, pending, problem, result } = useAction(getSkillAction);
  const labelOf = (value: string | null) => {
    if (!value) return t("Live version");
    return /^\d/.test(value)
      ? t("Pinned to {version}", { version: value })
      : t("Label: {label}", { label: value });
  };
  if (!result)
    return (
      <>
        <span className="text-xs text-muted">{problem?.detail ?? labelOf(pin)}</span>
        <Button small pending={pending} onClick={() => call({ skill: skillId })}>
          {t("Choose version")}
        </Button>
      </>
    );
  const released = result.versions.filter(
    ({ status, belowMinimum }) => (status === "live" || status === "superseded") && !belowMinimum,
  );
  const pins = new Set([
    null,
    ...released.flatMap(({ labels }) => labels),
    ...released.map(({ version }) => version),
    pin,
  ]);
  return (
    <select
      ref={takeFocus}

      aria-label={t("Version of {name}", { name })}
      className="control"
      value={pin ?? ""}
      onChange={(event) => onPin(event.target.value || null)}
    >
      {[...pins].map((value) => (
        <option key={value ?? ""} value={value ?? ""}>
          {labelOf(value)}
        </option>
      ))}
    </select>
  );
}
