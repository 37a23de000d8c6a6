"use client";

import { useState } from "react";

import { Button } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";
import type { keepRequest } from "@/lib/routing/keep-request";
import type { Action } from "@/lib/web/act";

const KINDS = {
  example: ["Keep as an example", "Kept as an example"],
  should: ["Should reach it", "Kept as a golden case"],
  should_not: ["Should not", "Kept as a golden case"],
} as const;

interface Props {
  skill: string;
  text: string;
  /** A model's suggestion can only become an example. */
  modelWritten?: boolean;
  keep: Action<typeof keepRequest>;
}

export function KeepButtons({ skill, text, modelWritten, keep }: Props) {
  const [kept, setKept] = useState<keyof typeof KINDS | null>(null);
  const { call, pending, problem } = useAction(keep, ({ kind }) => setKept(kind));
  if (kept) return <output className="text-xs text-good">{KINDS[kept][1]}</output>;
  return (
    <span className="inline-flex flex-wrap items-center gap-1.5">
      {(modelWritten ? (["example"] as const) : (["example", "should", "should_not"] as const)).map(
        (kind) => (
          <Button
            key={kind}
            small
            disabled={pending}
            onClick={() => call({ skill, text, kind, modelWritten })}
          >
            {KINDS[kind][0]}
          </Button>
        ),
      )}
      {problem && (
        <span role="alert" className="text-xs text-bad">
          {problem.detail}
        </span>
      )}
    </span>
  );
}
