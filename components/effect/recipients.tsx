"use client";

import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";

import { useShowMore } from "./show-more";
import { UserText } from "./value";

const FIRST_RECIPIENTS = 10;

/** The recipients that are `unnamed` come first, so that a long list can't hide them. */
export function RecipientList({ addresses, unnamed }: { addresses: string[]; unnamed?: Set<string> }) {
  const t = useT();
  const sorted = unnamed
    ? addresses.toSorted((a, b) => Number(unnamed.has(b)) - Number(unnamed.has(a)))
    : addresses;
  const [shown, more] = useShowMore(sorted, FIRST_RECIPIENTS);
  return (
    <>
      <ul>
        {shown.map((address) => (
          <li key={address}>
            <UserText text={address} />{" "}
            {unnamed?.has(address) && <Badge tone="warn">{t("Hidden copy (Bcc)")}</Badge>}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
