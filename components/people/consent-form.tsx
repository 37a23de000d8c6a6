"use client";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { Checkbox, FormProblem } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { submitWith, useAction } from "@/components/ui/use-action";
import type { TokenScope } from "@/lib/platform/kernel/token-scope";
import { phrase } from "@/lib/platform/messages/message";
import { allowAppAction } from "@/lib/surfaces/web/actions";

import { NamespaceLimitField, SCOPE_LABELS } from "./token-limit-fields";

/** By the widest scope that the app asked for. The first is the default, so publishing is always the person's own choice. */
const CHOICES: Record<TokenScope, TokenScope[]> = {
  full: ["run", "read", "full"],
  run: ["run", "read"],
  read: ["read"],
  report: ["report"],
};

const LABELS = { ...SCOPE_LABELS, full: phrase("All of your permissions, including publishing") };

interface Props {
  query: string;
  widestScope: TokenScope;
  namespaces: string[];
  refusalUrl: string;
}

export function ConsentForm({ query, widestScope, namespaces, refusalUrl }: Props) {
  const t = useT();
  // A script navigates, because the page's content policy lets no form lead to another site.
  const { call, pending, problem, result } = useAction(allowAppAction, ({ redirectUrl }) =>
    location.assign(redirectUrl),
  );
  if (result)
    return (
      <Notice tone="good" title={t("Access allowed")}>
        <a href={result.redirectUrl} className="underline">
          {t("Return to the app")}
        </a>
      </Notice>
    );
  return (
    <form
      method="post"
      className="space-y-4"
      onSubmit={submitWith(({ text, all }) =>
        call({ query, scope: text("scope") as TokenScope, namespaces: all("namespaces") }),
      )}
    >
      <fieldset className="space-y-1.5">
        <legend className="font-medium">{t("Permissions")}</legend>
        {CHOICES[widestScope].map((scope, index) => (
          <Checkbox
            key={scope}
            label={t(LABELS[scope])}
            type="radio"
            name="scope"
            value={scope}
            defaultChecked={index === 0}
          />
        ))}
      </fieldset>
      <details className="space-y-2">
        <summary className="text-muted">{t("Limit to namespaces")}</summary>
        <NamespaceLimitField namespaces={namespaces} hidesLegend />
      </details>
      <FormProblem problem={problem} />
      <div className="flex gap-3">
        <Button type="submit" variant="primary" pending={pending}>
          {t("Allow access")}
        </Button>
        <Button type="button" onClick={() => location.assign(refusalUrl)}>
          {t("Deny")}
        </Button>
      </div>
      <p className="text-xs text-muted">
        {t(
          "The app can't exceed your roles or approve runs. You can revoke its access in Settings → API tokens.",
        )}
      </p>
    </form>
  );
}
