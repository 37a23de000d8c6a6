-- AlterEnum
ALTER TYPE "ConnectionKind" ADD VALUE 'mysql' AFTER 'postgres';
