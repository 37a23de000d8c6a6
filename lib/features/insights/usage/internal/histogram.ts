// Times are counted in buckets that each end 8% above the one before, so any percentile is right to within 4%.

import { Prisma } from "@/lib/platform/database/database";

const GROWTH = 1.08;

export function bucketOf(ms: Prisma.Sql): Prisma.Sql {
  // `greatest` would turn a null into 1.
  return Prisma.sql`CASE WHEN ${ms} IS NOT NULL THEN ceil(ln(greatest(${ms}, 1)) / ln(${GROWTH}::float))::int END`;
}

/** For each share, the smallest time that this share of the sample did not exceed. Null for an empty sample. */
export function percentiles(
  buckets: [bucket: string, count: number][],
  ...shares: number[]
): (number | null)[] {
  const sorted = buckets
    .map(([bucket, count]) => ({ bucket: Number(bucket), count }))
    .toSorted((a, b) => a.bucket - b.bucket);
  return shares.map((share) => {
    let rank = Math.ceil(share * sampleSize(buckets));
    const found = sorted.find(({ count }) => (rank -= count) <= 0);
    // The value with the same relative error to both ends of the bucket.
    return found ? Number(((2 * GROWTH ** found.bucket) / (GROWTH + 1)).toPrecision(3)) : null;
  });
}

export function sampleSize(buckets: [string, number][]): number {
  return buckets.reduce((sum, [, count]) => sum + count, 0);
}
