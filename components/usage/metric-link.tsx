import type { ReactNode } from "react";

import { Link } from "@/components/ui/link";

/** Links a metric to what it counts. Without `href`, shows plain text. */
export function MetricLink({ href, children }: { href?: string | false; children: ReactNode }) {
  return href ? (
    <Link href={href} className="metric-link">
      {children}
    </Link>
  ) : (
    children
  );
}
