-- CreateEnum
CREATE TYPE "DraftStatus" AS ENUM ('draft', 'proposed', 'accepted', 'closed');

-- CreateTable
CREATE TABLE "drafts" (
    "id" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "author_id" TEXT NOT NULL,
    "status" "DraftStatus" NOT NULL DEFAULT 'draft',
    "name" TEXT NOT NULL,
    "skill_id" TEXT,
    "base_version_id" TEXT,
    "origin_version_id" TEXT,
    "published_version_id" TEXT,
    "digest" TEXT NOT NULL,
    "editor_emails" TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "drafts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "draft_files" (
    "draft_id" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "executable" BOOLEAN NOT NULL,
    "bytes" BYTEA,
    "has_conflict" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "draft_files_pkey" PRIMARY KEY ("draft_id","path")
);

-- CreateIndex
CREATE INDEX "drafts_author_id_status_idx" ON "drafts"("author_id", "status");

-- CreateIndex
CREATE INDEX "drafts_namespace_status_idx" ON "drafts"("namespace", "status");

-- CreateIndex
CREATE INDEX "drafts_skill_id_idx" ON "drafts"("skill_id");

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_namespace_fkey" FOREIGN KEY ("namespace") REFERENCES "namespaces"("name") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_author_id_fkey" FOREIGN KEY ("author_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_skill_id_fkey" FOREIGN KEY ("skill_id") REFERENCES "skills"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_base_version_id_fkey" FOREIGN KEY ("base_version_id") REFERENCES "versions"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_origin_version_id_fkey" FOREIGN KEY ("origin_version_id") REFERENCES "versions"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "drafts" ADD CONSTRAINT "drafts_published_version_id_fkey" FOREIGN KEY ("published_version_id") REFERENCES "versions"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "draft_files" ADD CONSTRAINT "draft_files_draft_id_fkey" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE CASCADE ON UPDATE CASCADE;
