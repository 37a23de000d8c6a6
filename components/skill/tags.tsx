import { Link } from "@/components/ui/link";
import { withQuery } from "@/lib/surfaces/web/search-params";

export function Tags({ tags }: { tags: string[] }) {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {tags.map((tag) => (
        <Link key={tag} href={withQuery("/skills", { tag })} className="tag">
          {tag}
        </Link>
      ))}
    </span>
  );
}
