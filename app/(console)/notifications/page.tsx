import { clsx } from "clsx";

import { getT, pageTitle } from "@/components/language/get-t";
import { NotificationLink } from "@/components/notification/notification-link";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Empty, List, Page } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import { Pager } from "@/components/ui/pager";
import { Time } from "@/components/ui/time";
import { listNotifications } from "@/lib/features/notifications/list-notifications";
import { msg, phrase } from "@/lib/platform/messages/message";
import { markReadAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Notifications"));

export default async function NotificationsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  const { items, nextCursor } = await load(listNotifications, { cursor: query.cursor });
  const unread = items.filter((item) => !item.readAt).map((item) => item.id);
  return (
    <Page
      narrow
      title={t("Notifications")}
      actions={
        <>
          {unread.length > 0 && (
            <ActionButton action={markReadAction} input={{ ids: unread }}>
              {t("Mark these as read")}
            </ActionButton>
          )}
          <ButtonLink href="/settings/notifications">{t("Email settings")}</ButtonLink>
        </>
      }
    >
      {items.length === 0 ? (
        <Empty title={t("No notifications")}>
          {t("Requests that need your attention, decisions and messages from skills appear here.")}
        </Empty>
      ) : (
        <List>
          {items.map(({ id, title, body, link, createdAt, readAt }) => (
            <li
              key={id}
              className={clsx("relative flex items-start gap-3 px-3 py-2.5", link && "hover:bg-panel")}
            >
              <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
                <p className={clsx(!readAt && "font-semibold")}>
                  {link ? (
                    <NotificationLink id={id} href={link} isUnread={!readAt}>
                      {title}
                    </NotificationLink>
                  ) : (
                    title
                  )}{" "}
                  {!readAt && <Badge tone="accent">{t(msg("notification_unread", "New"))}</Badge>}
                </p>
                {body && (
                  <div className="whitespace-pre-wrap text-muted [&_button]:relative">
                    <LongText text={body} />
                  </div>
                )}
              </div>
              <span className="relative pt-0.5 text-xs text-muted">
                <Time at={createdAt} />
              </span>
            </li>
          ))}
        </List>
      )}
      <Pager path="/notifications" query={query} nextCursor={nextCursor} />
    </Page>
  );
}
