import { getT } from "@/components/language/get-t";
import { PolicyEditor } from "@/components/policy/policy-editor";
import { RuleList } from "@/components/policy/rule-list";
import { decidesEveryRun } from "@/components/policy/rule-warnings";
import { Page } from "@/components/ui/layout";
import { getNamespacePolicy } from "@/lib/features/approvals/policies/get-approval-policy";
import { getPolicyChoices } from "@/lib/features/approvals/policies/get-policy-choices";
import { load, loadIfVisible } from "@/lib/surfaces/web/load";

interface Props {
  params: Promise<{ name: string }>;
}

export async function generateMetadata({ params }: Props) {
  const t = await getT();
  return { title: t("Approval policy for {name}", { name: decodeURIComponent((await params).name) }) };
}

export default async function NamespacePolicyPage({ params }: Props) {
  const t = await getT();
  const name = decodeURIComponent((await params).name);
  const { rules } = await load(getNamespacePolicy, { name });
  const choices = await loadIfVisible(getPolicyChoices, { name });
  const noMatch = (
    <p className="text-muted">
      {t(
        "If no rule matches, a high-risk run needs one approval from any approver, and other runs start without approval.",
      )}
    </p>
  );
  return (
    <Page
      narrow={!choices}
      title={t("Approval policy for {name}", { name })}
      parent={{ label: t("Namespaces"), href: "/settings/namespaces" }}
      lead={t(
        "These rules apply to every skill in the namespace, regardless of its risk. A skill's own rules are checked first.",
      )}
    >
      {choices ? (
        <PolicyEditor namespace={name} saved={rules} choices={choices} noMatch={noMatch} />
      ) : (
        <>
          <RuleList rules={rules} />
          {!rules.some(decidesEveryRun) && noMatch}
        </>
      )}
    </Page>
  );
}
