"use client";

import { useShowMore } from "@/components/effect/show-more";
import { revealHidden } from "@/components/ui/format";
import { List } from "@/components/ui/layout";
import { formatBytes } from "@/lib/platform/limits";

const FIRST_SHOWN = 12;

export function FileList({ files }: { files: { name: string; size: number; url: string }[] }) {
  const [shown, showMore] = useShowMore(files, FIRST_SHOWN);
  return (
    <div>
      <List>
        {shown.map(({ name, size, url }) => (
          <li key={url} className="flex items-start justify-between gap-3 px-3 py-2.5">
            <a href={url} download className="wrap-anywhere link">
              {revealHidden(name)}
            </a>
            <span className="whitespace-nowrap text-muted">{formatBytes(size)}</span>
          </li>
        ))}
      </List>
      {showMore}
    </div>
  );
}
