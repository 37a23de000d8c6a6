-- AlterTable
ALTER TABLE "versions" ADD COLUMN     "use_alerted_at" TIMESTAMPTZ(3);
