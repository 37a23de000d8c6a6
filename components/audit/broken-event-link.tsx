import { useT } from "#use-t";
import { TextLink } from "@/components/ui/link";

/** A page of the log lists the ids below its cursor, so this link puts the event first. */
export function BrokenEventLink({ id }: { id: string }) {
  const t = useT();
  return <TextLink href={`/audit?cursor=${BigInt(id) + 1n}`}>{t("Go to this event")}</TextLink>;
}
