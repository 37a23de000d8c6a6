-- CreateEnum
CREATE TYPE "TryoutStatus" AS ENUM ('queued', 'running', 'answered', 'stopped', 'failed', 'cancelled');

-- CreateTable
CREATE TABLE "tryouts" (
    "id" TEXT NOT NULL,
    "maker_id" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "version_id" TEXT,
    "draft_id" TEXT,
    "has_files" BOOLEAN NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "tryouts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tryout_messages" (
    "id" TEXT NOT NULL,
    "tryout_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "prompt" TEXT NOT NULL,
    "token_id" TEXT,
    "client" TEXT NOT NULL,
    "status" "TryoutStatus" NOT NULL DEFAULT 'queued',
    "digest" TEXT,
    "steps" TEXT NOT NULL DEFAULT '[]',
    "answer" TEXT NOT NULL DEFAULT '',
    "reason" TEXT,
    "stopped_by" TEXT,
    "input_tokens" INTEGER NOT NULL DEFAULT 0,
    "output_tokens" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "tryout_messages_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tryout_files" (
    "id" SERIAL NOT NULL,
    "message_id" TEXT NOT NULL,
    "is_written" BOOLEAN NOT NULL,
    "name" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "tryout_files_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "tryouts_maker_id_created_at_idx" ON "tryouts"("maker_id", "created_at");

-- CreateIndex
CREATE INDEX "tryouts_draft_id_idx" ON "tryouts"("draft_id");

-- CreateIndex
CREATE INDEX "tryouts_updated_at_idx" ON "tryouts"("updated_at");

-- CreateIndex
CREATE INDEX "tryout_messages_status_idx" ON "tryout_messages"("status");

-- CreateIndex
CREATE UNIQUE INDEX "tryout_messages_tryout_id_position_key" ON "tryout_messages"("tryout_id", "position");

-- CreateIndex
CREATE INDEX "tryout_files_message_id_idx" ON "tryout_files"("message_id");

-- AddForeignKey
ALTER TABLE "tryouts" ADD CONSTRAINT "tryouts_maker_id_fkey" FOREIGN KEY ("maker_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tryouts" ADD CONSTRAINT "tryouts_version_id_fkey" FOREIGN KEY ("version_id") REFERENCES "versions"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tryouts" ADD CONSTRAINT "tryouts_draft_id_fkey" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tryout_messages" ADD CONSTRAINT "tryout_messages_tryout_id_fkey" FOREIGN KEY ("tryout_id") REFERENCES "tryouts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tryout_messages" ADD CONSTRAINT "tryout_messages_token_id_fkey" FOREIGN KEY ("token_id") REFERENCES "api_tokens"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tryout_files" ADD CONSTRAINT "tryout_files_message_id_fkey" FOREIGN KEY ("message_id") REFERENCES "tryout_messages"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "tryouts" ADD CONSTRAINT "tryouts_one_subject" CHECK (num_nonnulls("version_id", "draft_id") = 1);
