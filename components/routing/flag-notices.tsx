import { revealHidden } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import type { GoldenReport } from "@/lib/features/routing/golden-cases/get-golden-report";

const [MAX_FLAGS, MAX_QUERIES] = [20, 3];

export function FlagNotices({ flags }: Pick<GoldenReport, "flags">) {
  return flags.slice(0, MAX_FLAGS).map(({ sentence, queries, skill }, index) => (
    <Notice
      key={index}
      tone="warn"
      title={
        <Link className="underline underline-offset-3" href={skillPageUrl(skill, "routing")}>
          {sentence}
        </Link>
      }
    >
      {queries.length > 0 && (
        <p>
          {queries
            .slice(0, MAX_QUERIES)
            .map((query) => `“${revealHidden(query)}”`)
            .join(" ")}
        </p>
      )}
    </Notice>
  ));
}
