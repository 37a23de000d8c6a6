-- Vectors are a cache, and are now computed in another way. A worker makes them again.
DELETE FROM "embeddings";

-- AlterTable
ALTER TABLE "embeddings" DROP CONSTRAINT "embeddings_pkey",
ADD COLUMN     "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "key" TEXT NOT NULL,
ADD CONSTRAINT "embeddings_pkey" PRIMARY KEY ("model", "key");

-- CreateIndex
CREATE INDEX "embeddings_hash_idx" ON "embeddings"("hash");

-- A score is now a probability, from which the shortlist can't be worked out. Until now it was s / (s + 0.5) for a strength s.
ALTER TABLE "routes" ADD COLUMN "shortlist" TEXT[] DEFAULT ARRAY[]::TEXT[];

UPDATE "routes" SET "shortlist" = ARRAY(
  SELECT id FROM unnest(candidates[:5], scores[:5]) listed (id, score)
  WHERE outcome <> 'none' AND score >= 0.3333
    AND score / nullif(1 - score, 0) >= scores[1] / nullif(1 - scores[1], 0) / 2
  UNION SELECT unnest(chosen));
