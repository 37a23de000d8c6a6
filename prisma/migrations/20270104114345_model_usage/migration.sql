-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "input_tokens" BIGINT NOT NULL DEFAULT 0,
ADD COLUMN     "output_tokens" BIGINT NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "daily_tokens" (
    "facet" "Facet" NOT NULL,
    "skill_id" TEXT NOT NULL,
    "day" DATE NOT NULL,
    "key" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "estimated_calls" INTEGER NOT NULL,
    "input_tokens" BIGINT NOT NULL,
    "output_tokens" BIGINT NOT NULL,

    CONSTRAINT "daily_tokens_pkey" PRIMARY KEY ("facet","skill_id","day","key","namespace","purpose","model")
);

-- CreateTable
CREATE TABLE "model_prices" (
    "model" TEXT NOT NULL,
    "input" DECIMAL(15,6) NOT NULL,
    "output" DECIMAL(15,6) NOT NULL,

    CONSTRAINT "model_prices_pkey" PRIMARY KEY ("model")
);

-- CreateTable
CREATE TABLE "token_budgets" (
    "namespace" TEXT NOT NULL,
    "monthly_tokens" BIGINT NOT NULL,
    "last_notice" TEXT,

    CONSTRAINT "token_budgets_pkey" PRIMARY KEY ("namespace")
);

-- CreateIndex
CREATE INDEX "daily_tokens_facet_day_key_idx" ON "daily_tokens"("facet", "day", "key");

-- AddForeignKey
ALTER TABLE "token_budgets" ADD CONSTRAINT "token_budgets_namespace_fkey" FOREIGN KEY ("namespace") REFERENCES "namespaces"("name") ON DELETE CASCADE ON UPDATE CASCADE;
