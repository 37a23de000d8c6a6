-- AlterTable
ALTER TABLE "api_tokens" ADD COLUMN     "is_expiry_notified" BOOLEAN NOT NULL DEFAULT false;
