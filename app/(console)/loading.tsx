import { useT } from "#use-t";

export default function Loading() {
  const t = useT();
  return (
    <output
      aria-label={t("Loading")}
      className="mx-auto block max-w-6xl animate-pulse space-y-6 px-4 py-6 sm:px-8"
    >
      <span className="block h-7 w-48 rounded bg-hover" />
      <span className="block h-8 rounded bg-panel" />
      <span className="block h-64 rounded-lg bg-panel" />
    </output>
  );
}
