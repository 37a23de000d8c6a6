import { useT } from "#use-t";
import { CheckboxGroup } from "@/components/ui/checkbox-group";
import { SelectField } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/use-action";
import type { TokenScope } from "@/lib/platform/kernel/token-scope";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

export const SCOPE_LABELS: Record<TokenScope, Message> = {
  full: phrase("All of the owner's permissions, including publishing"),
  run: phrase("Read and run skills"),
  read: phrase("Search, read and install skills"),
  report: phrase("Report usage only"),
};

export function readTokenLimits({ text, all }: FormValues) {
  return {
    scope: text("scope") as TokenScope,
    namespaces: all("namespaces"),
    expiresInDays: Number(text("days")) || null,
  };
}

interface Props {
  namespaces: string[];
  scope: TokenScope;
  /** The scopes that the user can choose from. */
  among?: TokenScope[];
}

export function TokenLimitFields({ namespaces, scope, among = ["full", "run", "read", "report"] }: Props) {
  const t = useT();
  return (
    <>
      <div className="grid grid-cols-1 gap-x-4 gap-y-2 sm:grid-cols-[2fr_1fr]">
        <SelectField
          label={t("Token permissions")}
          name="scope"
          defaultValue={scope}
          choices={among.map((each) => [each, t(SCOPE_LABELS[each])])}
        />
        <SelectField
          label={t("Expires")}
          name="days"
          defaultValue="90"
          choices={[
            ["7", t("In 7 days")],
            ["90", t("In 90 days")],
            ["365", t("In 1 year")],
            ["", t(msg("never_expires", "Never"))],
          ]}
        />
      </div>
      <NamespaceLimitField namespaces={namespaces} />
    </>
  );
}

export function NamespaceLimitField({
  namespaces,
  hidesLegend,
}: {
  namespaces: string[];
  hidesLegend?: boolean;
}) {
  const t = useT();
  return (
    <CheckboxGroup
      legend={t("Limit to namespaces")}
      hidesLegend={hidesLegend}
      hint={t("If you select none, the token works in every namespace that its owner can see.")}
      name="namespaces"
      choices={namespaces.map((value) => ({ value }))}
    />
  );
}
