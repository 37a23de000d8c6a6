-- AlterTable
ALTER TABLE "installs" DROP CONSTRAINT "installs_pkey",
ADD COLUMN     "client" TEXT,
ADD COLUMN     "place" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "seen_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "version_id" TEXT,
ADD CONSTRAINT "installs_pkey" PRIMARY KEY ("user_id", "place", "skill_id");

-- CreateIndex
CREATE INDEX "installs_skill_id_idx" ON "installs"("skill_id");

UPDATE "installs" SET "seen_at" = "at";
