import { getT } from "@/components/language/get-t";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { CopyId } from "@/components/ui/copy";
import { Filters } from "@/components/ui/filters";
import { Empty, Section } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listDeliveries } from "@/lib/features/notifications/list-deliveries";
import { DAYS_KEPT, deliveryStatus } from "@/lib/features/notifications/shared/delivery-view";
import type { ReceiverView } from "@/lib/features/notifications/shared/receivers";
import { msg, phrase } from "@/lib/platform/messages/message";
import { retryDeliveryAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";
import { oneOf, type Query } from "@/lib/surfaces/web/search-params";

const DELIVERY_LABELS = {
  pending: msg("delivery_status_pending", "Pending"),
  sent: phrase("Sent"),
  failed: phrase("Failed"),
  discarded: phrase("Discarded"),
};
const TONES = { pending: "warn", sent: "good", failed: "bad", discarded: "neutral" } as const;

export async function DeliveryLog({
  receivers,
  query,
  mayManage,
}: {
  receivers: ReceiverView[];
  query: Query;
  mayManage: boolean;
}) {
  const t = await getT();
  const { receiver, cursor } = query;
  const status = oneOf(deliveryStatus.options, query.status);
  const { items, nextCursor } = await load(listDeliveries, { receiver, status, cursor, limit: 25 });
  if (receivers.length + items.length === 0 && !receiver && !status) return null;
  return (
    <div id="deliveries">
      <Section
        title={t("Delivery log")}
        aside={t("Kept for {days, plural, one {# day} other {# days}}", { days: DAYS_KEPT })}
      >
        <Filters
          filters={[
            {
              name: "receiver",
              label: t("Destination"),
              all: t("All destinations"),
              choices: receivers.map(({ id, name }) => [id, name]),
            },
            {
              name: "status",
              label: t("Status"),
              all: t("All statuses"),
              choices: Object.entries(DELIVERY_LABELS).map(([value, label]) => [value, t(label)]),
            },
          ]}
        />
        <Table
          rows={items}
          empty={
            <Empty title={receiver || status ? t("No matching deliveries") : t("No deliveries yet")}>
              {t("Every email and webhook message is listed here, with the reason for any failure.")}
            </Empty>
          }
          rowKey={({ id }) => id}
          columns={[
            {
              heading: t("Notification"),
              grows: true,
              cell: ({ title, to, status, cause, createdAt }) => (
                <>
                  <p>{title}</p>
                  <p className="text-xs text-muted">
                    {t.rich("To {to}, {time}", { to, time: <Time at={createdAt} /> })}
                  </p>
                  {cause && (
                    <p className={status === "discarded" ? "text-xs text-muted" : "text-xs text-bad"}>
                      {cause}
                    </p>
                  )}
                </>
              ),
            },
            { heading: t("ID"), secondary: true, cell: ({ id }) => <CopyId id={id} /> },
            {
              heading: t("Status"),
              cell: ({ id, status, attempts, dueAt }) => (
                <div className="space-y-1">
                  <div className="flex items-center gap-x-2 gap-y-1 max-sm:flex-col max-sm:items-start">
                    <Badge tone={TONES[status]}>{t(DELIVERY_LABELS[status])}</Badge>
                    <span className="mr-auto text-xs text-muted">
                      {t("{count, plural, one {# attempt} other {# attempts}}", { count: attempts })}
                    </span>
                    {mayManage && (status === "pending" || status === "failed") && attempts > 0 && (
                      <ActionButton small action={retryDeliveryAction} input={{ id }}>
                        {t("Retry")}
                      </ActionButton>
                    )}
                  </div>
                  {dueAt && attempts > 0 && (
                    <p className="text-xs whitespace-normal text-muted">
                      {t.rich("Next attempt: {time}", { time: <Time at={dueAt} /> })}
                    </p>
                  )}
                </div>
              ),
            },
          ]}
        />
        <Pager path="/settings/notifications" query={query} nextCursor={nextCursor} />
        {items.some((item) => item.status === "pending") && <LiveRefresh seconds={5} />}
      </Section>
    </div>
  );
}
