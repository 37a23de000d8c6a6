import { type ComponentType, useState } from "react";

/**
 * A component that isn't among a page's scripts, and is null until `load` has fetched it. Unlike `lazy`, it can be
 * fetched ahead of a click, appears without Suspense's delay, and a failed download is tried again at the next call.
 */
export function useOnDemand<Props>(download: () => Promise<ComponentType<Props>>) {
  const [Component, setComponent] = useState<ComponentType<Props> | null>(null);
  const load = () =>
    void download().then(
      (loaded) => setComponent(() => loaded),
      () => {},
    );
  return [Component, load] as const;
}
