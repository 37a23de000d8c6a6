import { minBy } from "es-toolkit";

/** How many characters must be added, dropped, replaced or swapped with a neighbour. Case is ignored. */
export function editDistance(first: string, second: string): number {
  const [a, b] = [Array.from(first.toLowerCase()), Array.from(second.toLowerCase())];
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const [row, above] = [[i], rows[i - 1]!];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replaced = above[j - 1]! + Number(a[i - 1] !== b[j - 1]);
      row.push(
        Math.min(above[j]! + 1, row[j - 1]! + 1, replaced, isSwap ? rows[i - 2]![j - 2]! + 1 : Infinity),
      );
    }
    rows.push(row);
  }
  return rows[a.length]![b.length]!;
}

export function nearestName(name: string, names: string[]): string | undefined {
  return minBy(names, (each) => editDistance(name, each));
}

/** Short names that differ are simply other names. */
export const typosAllowedIn = (length: number) => (length >= 9 ? 2 : length >= 4 ? 1 : 0);

/** Whether `name` looks like a typing mistake for `intended`. */
export function isNearMiss(name: string, intended: string): boolean {
  return editDistance(name, intended) <= typosAllowedIn(intended.length);
}
