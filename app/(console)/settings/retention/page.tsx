import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { PeriodForm } from "@/components/retention/period-form";
import { ActionButton } from "@/components/ui/action-button";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { getRetention } from "@/lib/features/system/retention/get-retention";
import { can } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { setRetentionAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Retention"));

export default async function RetentionPage() {
  const t = await getT();
  const { days, lastPrunedAt } = await load(getRetention, {});
  const mayChange = can(await currentPerson(), "settings.manage", null);
  return (
    <SettingsPage
      current="retention"
      lead={t(
        "Choose how long to keep run inputs, results, logs, files and routed requests. Run statuses, approvals, usage metrics and the audit log are always kept.",
      )}
      action={
        mayChange &&
        days !== null && (
          <ActionButton action={setRetentionAction} input={{ days: null }}>
            {t("Turn off automatic deletion")}
          </ActionButton>
        )
      }
    >
      <div className="max-w-2xl space-y-6">
        <Notice
          tone={days === null ? "neutral" : "accent"}
          title={
            days === null
              ? t("All data is kept indefinitely.")
              : t("Run data is deleted after {days, plural, one {# day} other {# days}}.", { days })
          }
        >
          {lastPrunedAt && (
            <p>
              {t.rich("Data was last deleted {time}. <link>View deletion history</link>", {
                time: <Time at={lastPrunedAt} />,
                link: (text) => <TextLink href="/audit?action=retention.prune">{text}</TextLink>,
              })}
            </p>
          )}
        </Notice>
        {mayChange && <PeriodForm key={days} days={days} />}
      </div>
    </SettingsPage>
  );
}
