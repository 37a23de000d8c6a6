import { useT } from "#use-t";
import { Notice } from "@/components/ui/notice";

/** For a form that can take away someone's role as an instance admin. */
export function ServiceTokenWarning({ name, count }: { name: string; count: number }) {
  const t = useT();
  if (count === 0) return null;
  return (
    <Notice
      tone="warn"
      title={t(
        "{name} created {count, plural, one {# service account token} other {# service account tokens}}",
        { name, count },
      )}
    >
      {t(
        "A token is suspended while its creator is disabled or is not an instance admin. Its unfinished runs are cancelled and its schedules stop. Ask another admin to create replacement tokens first.",
      )}
    </Notice>
  );
}
