"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import type { Verification } from "@/lib/features/audit/shared/verification";
import { verifyLogAction } from "@/lib/surfaces/web/actions";

import { BrokenEventLink } from "./broken-event-link";

export function VerifyForm() {
  const t = useT();
  const [found, setFound] = useState<Verification | null>(null);
  return (
    <>
      <ActionForm
        action={verifyLogAction}
        toInput={({ text }) => {
          setFound(null);
          return { checkpoint: text("checkpoint").trim() || undefined };
        }}
        fields={["checkpoint"]}
        submit={t("Verify log")}
        onDone={setFound}
      >
        <TextField
          label={t("Checkpoint hash (optional)")}
          name="checkpoint"
          spellCheck={false}
          className="font-mono"
          hint={t(
            "Every event is checked against its seal. Enter the hash of a checkpoint you saved to also detect events deleted from the end of the log.",
          )}
          onChange={() => setFound(null)}
        />
      </ActionForm>
      <div aria-live="polite">{found && <VerificationResult {...found} />}</div>
    </>
  );
}

function VerificationResult({ intact, sealed, unsealed, message, firstBroken }: Verification) {
  const t = useT();
  return (
    <Notice tone={intact ? "good" : "bad"} title={intact ? t("The log is intact.") : message}>
      <p>
        {intact
          ? t("{sealed, plural, one {# event} other {# events}} passed verification.", { sealed })
          : t("{sealed, plural, one {# earlier event} other {# earlier events}} passed verification.", {
              sealed,
            })}{" "}
        {unsealed > 0 &&
          t("{unsealed, plural, one {# event is} other {# events are}} waiting to be sealed by a worker.", {
            unsealed,
          })}
      </p>
      {intact && message && <p>{message}</p>}
      {firstBroken && <BrokenEventLink id={firstBroken} />}
    </Notice>
  );
}
