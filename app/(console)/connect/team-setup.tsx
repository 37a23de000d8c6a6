import type { ReactNode } from "react";

import { managedSettings } from "@/components/connect/setups";
import { getT } from "@/components/language/get-t";
import { ActionButton } from "@/components/ui/action-button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { CopyBlock } from "@/components/ui/copy";
import { Section } from "@/components/ui/layout";
import { getLoadPolicy } from "@/lib/features/agents/plugin/get-load-policy";
import { can } from "@/lib/platform/kernel/access";
import { readSettings } from "@/lib/platform/settings/settings";
import { setLoadPolicyAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

/** `children` are the files for a project. */
export async function TeamSetup({ children }: { children: ReactNode }) {
  const t = await getT();
  const { approvedOnly } = await load(getLoadPolicy, {});
  const mayChange = can(await currentPerson(), "settings.manage", null);
  return (
    <>
      <Section title={t("Skills that agents may load")}>
        <div className="flex flex-wrap items-center justify-between gap-3 rounded-lg border p-4">
          <p className="grow basis-64">
            {approvedOnly
              ? t("The Skillyard plugin blocks every skill that isn't approved in the catalog.")
              : t(
                  "The Skillyard plugin blocks recalled skills. Skills from outside the catalog are allowed.",
                )}
          </p>
          {mayChange &&
            (approvedOnly ? (
              <ActionButton small action={setLoadPolicyAction} input={{ approvedOnly: false }}>
                {t("Allow unapproved skills")}
              </ActionButton>
            ) : (
              <ConfirmDialog
                trigger={t("Block unapproved skills")}
                title={t("Block unapproved skills?")}
                submit={t("Block unapproved skills")}
                description={t(
                  "This applies at once to everyone who has the plugin. Their own skills and commands, and those of other plugins, are blocked until they are approved in the catalog. Built-in commands keep working.",
                )}
                action={setLoadPolicyAction}
                input={{ approvedOnly: true }}
              />
            ))}
        </div>
      </Section>
      <Section title={t("Managed settings for Claude Code")}>
        <CopyBlock text={managedSettings(readSettings().url)} />
        <p className="text-xs text-muted">
          {t(
            "Deploy these as managed-settings.json to keep the plugin turned on for everyone. Each user runs the command on the Claude Code tab once, to save their own token.",
          )}
        </p>
      </Section>
      <details className="space-y-6">
        <summary className="cursor-pointer font-semibold">
          {t("MCP files for a project, without the plugin")}
        </summary>
        {children}
      </details>
    </>
  );
}
