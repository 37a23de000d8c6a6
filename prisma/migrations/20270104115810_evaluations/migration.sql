-- CreateEnum
CREATE TYPE "EvaluationStatus" AS ENUM ('running', 'completed', 'cancelled', 'stopped');

-- CreateEnum
CREATE TYPE "EvaluationSide" AS ENUM ('baseline', 'live', 'candidate');

-- CreateTable
CREATE TABLE "evaluation_cases" (
    "id" TEXT NOT NULL,
    "skill_id" TEXT,
    "draft_id" TEXT,
    "prompt" TEXT NOT NULL,
    "expectations" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(6) NOT NULL DEFAULT clock_timestamp(),

    CONSTRAINT "evaluation_cases_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "evaluations" (
    "id" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "version_id" TEXT,
    "draft_id" TEXT,
    "digest" TEXT NOT NULL,
    "live_version_id" TEXT,
    "cases" TEXT NOT NULL,
    "repeats" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "status" "EvaluationStatus" NOT NULL DEFAULT 'running',
    "reason" TEXT,
    "requester_id" TEXT NOT NULL,
    "token_id" TEXT,
    "client" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(6) NOT NULL DEFAULT clock_timestamp(),

    CONSTRAINT "evaluations_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "evaluation_answers" (
    "evaluation_id" TEXT NOT NULL,
    "case_index" INTEGER NOT NULL,
    "repeat" INTEGER NOT NULL,
    "side" "EvaluationSide" NOT NULL,
    "score" DOUBLE PRECISION,
    "input_tokens" INTEGER NOT NULL,
    "output_tokens" INTEGER NOT NULL,
    "content" TEXT,

    CONSTRAINT "evaluation_answers_pkey" PRIMARY KEY ("evaluation_id","case_index","repeat","side")
);

-- CreateIndex
CREATE INDEX "evaluation_cases_skill_id_idx" ON "evaluation_cases"("skill_id");

-- CreateIndex
CREATE INDEX "evaluation_cases_draft_id_idx" ON "evaluation_cases"("draft_id");

-- CreateIndex
CREATE INDEX "evaluations_version_id_idx" ON "evaluations"("version_id");

-- CreateIndex
CREATE INDEX "evaluations_draft_id_idx" ON "evaluations"("draft_id");

-- CreateIndex
CREATE INDEX "evaluations_live_version_id_idx" ON "evaluations"("live_version_id");

-- CreateIndex
CREATE INDEX "evaluations_status_idx" ON "evaluations"("status");

-- AddForeignKey
ALTER TABLE "evaluation_cases" ADD CONSTRAINT "evaluation_cases_skill_id_fkey" FOREIGN KEY ("skill_id") REFERENCES "skills"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluation_cases" ADD CONSTRAINT "evaluation_cases_draft_id_fkey" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluations" ADD CONSTRAINT "evaluations_version_id_fkey" FOREIGN KEY ("version_id") REFERENCES "versions"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluations" ADD CONSTRAINT "evaluations_draft_id_fkey" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluations" ADD CONSTRAINT "evaluations_live_version_id_fkey" FOREIGN KEY ("live_version_id") REFERENCES "versions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluations" ADD CONSTRAINT "evaluations_requester_id_fkey" FOREIGN KEY ("requester_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluations" ADD CONSTRAINT "evaluations_token_id_fkey" FOREIGN KEY ("token_id") REFERENCES "api_tokens"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "evaluation_answers" ADD CONSTRAINT "evaluation_answers_evaluation_id_fkey" FOREIGN KEY ("evaluation_id") REFERENCES "evaluations"("id") ON DELETE CASCADE ON UPDATE CASCADE;
