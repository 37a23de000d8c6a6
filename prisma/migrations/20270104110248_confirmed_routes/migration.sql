-- AlterTable
ALTER TABLE "skills" ADD COLUMN     "confirmed_routes" TEXT[] DEFAULT ARRAY[]::TEXT[];
