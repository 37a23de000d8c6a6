-- CreateTable
CREATE TABLE "compared_skills" (
    "skill_id" TEXT NOT NULL,
    "stamp" BIGINT NOT NULL,
    "model" TEXT NOT NULL,
    "awaited_vector" TEXT,
    "digest" TEXT,
    "namespace_size" INTEGER NOT NULL,
    "surroundings" TEXT,

    CONSTRAINT "compared_skills_pkey" PRIMARY KEY ("skill_id")
);

-- CreateTable
CREATE TABLE "conflicts" (
    "first_id" TEXT NOT NULL,
    "second_id" TEXT NOT NULL,
    "score" DOUBLE PRECISION NOT NULL,
    "is_by_meaning" BOOLEAN NOT NULL,
    "told_apart_by" TEXT[],

    CONSTRAINT "conflicts_pkey" PRIMARY KEY ("first_id","second_id")
);

-- CreateIndex
CREATE INDEX "conflicts_second_id_idx" ON "conflicts"("second_id");

-- CreateIndex
CREATE INDEX "conflicts_score_idx" ON "conflicts"("score");
