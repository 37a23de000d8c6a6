-- AlterTable
ALTER TABLE "namespaces" ADD COLUMN     "allow_snippets" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "is_snippet" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "uploads" (
    "id" TEXT NOT NULL,
    "link_hash" TEXT NOT NULL,
    "token_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "bytes" BYTEA,
    "hash" TEXT,
    "size" INTEGER,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "uploads_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "uploads_link_hash_key" ON "uploads"("link_hash");

-- CreateIndex
CREATE INDEX "uploads_token_id_hash_idx" ON "uploads"("token_id", "hash");

-- AddForeignKey
ALTER TABLE "uploads" ADD CONSTRAINT "uploads_token_id_fkey" FOREIGN KEY ("token_id") REFERENCES "api_tokens"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
