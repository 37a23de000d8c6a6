"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { readTokenLimits, TokenLimitFields } from "@/components/people/token-limit-fields";
import { ActionForm } from "@/components/ui/action-form";
import { CopyBlock } from "@/components/ui/copy";
import { TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { createTokenAction } from "@/lib/surfaces/web/actions";

import { type Instruction, type SetupName, SETUPS } from "./setups";

interface Props {
  setup: SetupName;
  /** The name that is suggested for its token. */
  name: string;
  url: string;
  namespaces: string[];
}

export function ClientSetup({ setup, name, url, namespaces }: Props) {
  const t = useT();
  const [tokens, setTokens] = useState<{ token: string; reportToken: string } | null>(null);

  async function createAll(input: Parameters<typeof createTokenAction>[0]) {
    const main = await createTokenAction(input);
    const report =
      main.ok && setup === "codex"
        ? await createTokenAction({
            ...input,
            name: t("{name} usage", { name: input.name.trim() }),
            scope: "report",
          })
        : main;
    if (main.ok && report.ok) setTokens({ token: main.value.token, reportToken: report.value.token });
    return report;
  }

  return (
    <>
      {tokens ? (
        <Notice
          tone="good"
          title={t("Your new token is included below. Copy it now, because it won't be shown again.")}
        />
      ) : (
        <div className="rounded-lg border p-4">
          <ActionForm
            action={createAll}
            toInput={(values) => ({ name: values.text("name"), ...readTokenLimits(values) })}
            fields={["name"]}
            submit={t("Create token")}
          >
            <TextField
              label={t("Token name")}
              name="name"
              defaultValue={name}
              maxLength={90}
              hint={t(
                "Describe where the token is used. This name is shown to approvers and in the audit log.",
              )}
            />
            <TokenLimitFields
              namespaces={namespaces}
              scope={setup === "cli" ? "full" : "run"}
              among={["full", "run", "read"]}
            />
          </ActionForm>
        </div>
      )}
      <ol className="space-y-4">
        {SETUPS[setup]({ url, token: "YOUR_TOKEN", reportToken: "YOUR_REPORTING_TOKEN", ...tokens }).map(
          ({ title, text, note }: Instruction) => (
            <li key={title.key} className="space-y-1.5">
              <h2 className="font-medium">{t(title)}</h2>
              <CopyBlock text={text} />
              {note && <p className="text-xs text-muted">{t(note)}</p>}
            </li>
          ),
        )}
      </ol>
    </>
  );
}
