-- CreateTable
CREATE TABLE "text_vectors" (
    "hash" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "vector" BYTEA NOT NULL,
    "used_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "text_vectors_pkey" PRIMARY KEY ("hash","model")
);

-- CreateIndex
CREATE INDEX "text_vectors_used_at_idx" ON "text_vectors"("used_at");
