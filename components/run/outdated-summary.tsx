import { useT } from "#use-t";

/** Goes below the summary of a run that asked again, since a summary is written once, for the first request. */
export function OutdatedSummary() {
  const t = useT();
  return (
    <span className="block text-xs font-medium text-warn">
      {t("The content has changed since this summary was written.")}
    </span>
  );
}
