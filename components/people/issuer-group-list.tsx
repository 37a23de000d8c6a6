import { useT } from "#use-t";

/** Collapsed at first, since an identity provider can send thousands of groups. */
export function IssuerGroupList({ groups }: { groups: string[] }) {
  const t = useT();
  return (
    <details className="text-xs text-muted">
      <summary>
        {t("Provider groups from the last single sign-on ({count, number})", { count: groups.length })}
      </summary>
      <p className="mt-1 font-mono wrap-anywhere">{groups.join(", ")}</p>
    </details>
  );
}
