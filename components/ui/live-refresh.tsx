import { readsSoFar } from "@/lib/surfaces/web/load";
import { digestOfResults } from "@/lib/surfaces/web/page-reads";

import { RefreshOnChange } from "./refresh";

/** Redraws the page when anything that it has loaded so far changes, but at most once in `seconds`. */
export function LiveRefresh({ seconds }: { seconds: number }) {
  const loaded = readsSoFar();
  return (
    <RefreshOnChange
      reads={loaded.map(({ operation, input }) => ({ operation, input }))}
      digest={digestOfResults(loaded.map(({ result }) => result))}
      seconds={seconds}
    />
  );
}
