-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "waits_for_workspace" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "workspace_digest" TEXT,
ADD COLUMN     "workspace_id" TEXT,
ADD COLUMN     "workspace_revision" INTEGER;

-- CreateTable
CREATE TABLE "workspaces" (
    "id" TEXT NOT NULL,
    "requester_id" TEXT NOT NULL,
    "task_id" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "chain_id" TEXT NOT NULL DEFAULT '',
    "source_id" TEXT,
    "is_closed" BOOLEAN NOT NULL DEFAULT false,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "digest" TEXT NOT NULL,
    "used_at" TIMESTAMPTZ(3),
    "pruned_at" TIMESTAMPTZ(3),
    "needs_cleanup" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "workspaces_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace_files" (
    "id" BIGSERIAL NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "writer" TEXT NOT NULL,
    "added_in" INTEGER NOT NULL,
    "removed_in" INTEGER,

    CONSTRAINT "workspace_files_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "workspaces_source_id_idx" ON "workspaces"("source_id");

-- CreateIndex
CREATE INDEX "workspaces_used_at_idx" ON "workspaces"("used_at");

-- CreateIndex
CREATE INDEX "workspaces_needs_cleanup_idx" ON "workspaces"("needs_cleanup");

-- CreateIndex
CREATE UNIQUE INDEX "workspaces_requester_id_task_id_namespace_chain_id_key" ON "workspaces"("requester_id", "task_id", "namespace", "chain_id");

-- CreateIndex
CREATE INDEX "workspace_files_workspace_id_removed_in_idx" ON "workspace_files"("workspace_id", "removed_in");

-- CreateIndex
CREATE INDEX "workspace_files_hash_idx" ON "workspace_files"("hash");

-- CreateIndex
CREATE INDEX "runs_workspace_id_status_idx" ON "runs"("workspace_id", "status");

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace_files" ADD CONSTRAINT "workspace_files_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace_files" ADD CONSTRAINT "workspace_files_hash_fkey" FOREIGN KEY ("hash") REFERENCES "blobs"("hash") ON DELETE RESTRICT ON UPDATE CASCADE;
