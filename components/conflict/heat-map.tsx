import { useT } from "#use-t";
import { Link } from "@/components/ui/link";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import type { ConflictCluster } from "@/lib/features/routing/conflicts/list-conflicts";

/** Columns are numbered, since names would not fit above them. */
export function HeatMap({ cluster: { skills, scores } }: { cluster: ConflictCluster }) {
  const t = useT();
  const isOneNamespace = new Set(skills.map((skill) => namespaceOf(skill))).size === 1;
  return (
    <div className="relative overflow-x-auto rounded-lg border p-3">
      <table className="border-separate border-spacing-0.5 text-xs tabular-nums">
        <caption className="sr-only">
          {t("Similarity between each pair of {count} skills, in percent", { count: skills.length })}
        </caption>
        <thead>
          <tr>
            <td>
              <span className="sr-only">{t("Skill")}</span>
            </td>
            {skills.map((skill, column) => (
              <th key={skill} scope="col" title={skill} className="font-normal text-muted">
                {column + 1}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {skills.map((skill, row) => (
            <tr key={skill}>
              <th scope="row" className="max-w-40 truncate pr-2 text-left font-normal sm:max-w-64">
                <span className="inline-block w-5 text-muted">{row + 1}</span>
                <Link href={`/skills/${skill}`} title={skill} className="hover:underline">
                  {isOneNamespace ? skill.split("/")[1] : skill}
                </Link>
              </th>
              {scores[row]!.map((score, column) => (
                <td
                  key={column}
                  className="size-7 min-w-7 rounded-xs text-center"
                  style={{
                    background:
                      row === column
                        ? "var(--color-panel)"
                        : `color-mix(in srgb, var(--color-warn) ${Math.round(score ** 2 * 42)}%, var(--color-page))`,
                  }}
                >
                  {row !== column && Math.round(score * 100)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
