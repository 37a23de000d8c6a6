-- AlterTable
ALTER TABLE "daily_tokens" DROP CONSTRAINT "daily_tokens_pkey",
ADD COLUMN     "price_revision" INTEGER NOT NULL DEFAULT 0,
ADD CONSTRAINT "daily_tokens_pkey" PRIMARY KEY ("facet", "skill_id", "day", "key", "namespace", "purpose", "model", "price_revision");

-- AlterTable
ALTER TABLE "model_prices" DROP CONSTRAINT "model_prices_pkey",
ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 0,
ALTER COLUMN "input" DROP NOT NULL,
ALTER COLUMN "output" DROP NOT NULL,
ADD CONSTRAINT "model_prices_pkey" PRIMARY KEY ("model", "revision");

-- CreateTable
CREATE TABLE "reservations" (
    "id" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "amount" BIGINT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "reservations_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "reservations_subject_idx" ON "reservations"("subject");
