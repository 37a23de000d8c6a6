import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { LogStatus } from "@/lib/features/audit/get-log-status";

import { BrokenEventLink } from "./broken-event-link";

/** How far the log is sealed, and what its last verification found. */
export function LogStatusNotice({
  status: { sealed, sealedAt, unsealed, lastVerification: last },
}: {
  status: LogStatus;
}) {
  const t = useT();
  return (
    <Notice tone={last?.intact === false ? "bad" : "neutral"} title={last?.message}>
      <p>
        {sealedAt
          ? t.rich("{sealed, plural, one {# event is} other {# events are}} sealed, most recently {time}.", {
              sealed,
              time: <Time at={sealedAt} />,
            })
          : t("No events are sealed yet.")}{" "}
        {unsealed > 0 &&
          t("{unsealed, plural, one {# event is} other {# events are}} waiting to be sealed by a worker.", {
            unsealed,
          })}{" "}
        {last ? describeVerification(t, last) : t("The log has never been verified.")}{" "}
        <Link className="whitespace-nowrap link" href="/audit/evidence">
          {t("Verify log")}
        </Link>
      </p>
      {last?.firstBroken && <BrokenEventLink id={last.firstBroken} />}
    </Notice>
  );
}

function describeVerification(
  t: T,
  { at, by: name, intact, sealed }: NonNullable<LogStatus["lastVerification"]>,
) {
  const time = <Time at={at} />;
  return intact
    ? t.rich("Last verified {time} by {name}: {sealed, plural, one {# event} other {# events}} intact.", {
        time,
        name,
        sealed,
      })
    : t.rich("Last verified {time} by {name}: verification failed.", { time, name });
}
