import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { EmailChoices } from "@/components/notification/email-choices";
import { Section } from "@/components/ui/layout";
import { getEmailChoices } from "@/lib/features/notifications/get-email-choices";
import { listReceivers } from "@/lib/features/notifications/list-receivers";
import { can } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { DeliveryLog } from "./delivery-log";
import { Receivers } from "./receivers";

export const generateMetadata = pageTitle(phrase("Notification settings"));

export default async function NotificationSettingsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query, { kinds, hasMailServer }] = await Promise.all([
    currentPerson(),
    readQuery(searchParams),
    load(getEmailChoices, {}),
  ]);
  const receivers =
    can(person, "health.read", null) && (await load(listReceivers, { limit: LIMITS.pageSize })).items;
  const mayManage = can(person, "settings.manage", null);
  return (
    <SettingsPage
      current="notifications"
      lead={t(
        "Emails and webhook messages contain only a one-line summary and a link to the details in the console. Opening a link never approves anything.",
      )}
    >
      <Section
        title={t("Email notifications")}
        aside={!hasMailServer && t("No email is sent until a mail server is set up.")}
      >
        <div className="rounded-lg border p-4 wrap-anywhere">
          <EmailChoices email={person.email} kinds={kinds} />
        </div>
      </Section>
      {receivers && (
        <>
          <Receivers receivers={receivers} mayManage={mayManage} />
          <DeliveryLog receivers={receivers} query={query} mayManage={mayManage} />
        </>
      )}
    </SettingsPage>
  );
}
