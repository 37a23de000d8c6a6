-- AlterTable
ALTER TABLE "namespaces" ADD COLUMN     "collections_revision" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "versions" ADD COLUMN     "requires" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "collections" (
    "id" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "required_for" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "plugin" TEXT,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "collections_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "collection_members" (
    "collection_id" TEXT NOT NULL,
    "skill_id" TEXT NOT NULL,
    "pin" TEXT,

    CONSTRAINT "collection_members_pkey" PRIMARY KEY ("collection_id","skill_id")
);

-- CreateIndex
CREATE INDEX "collections_namespace_idx" ON "collections"("namespace");

-- CreateIndex
CREATE INDEX "collection_members_skill_id_idx" ON "collection_members"("skill_id");

-- AddForeignKey
ALTER TABLE "collections" ADD CONSTRAINT "collections_namespace_fkey" FOREIGN KEY ("namespace") REFERENCES "namespaces"("name") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "collection_members" ADD CONSTRAINT "collection_members_collection_id_fkey" FOREIGN KEY ("collection_id") REFERENCES "collections"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "collection_members" ADD CONSTRAINT "collection_members_skill_id_fkey" FOREIGN KEY ("skill_id") REFERENCES "skills"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE TRIGGER immutable_requires BEFORE UPDATE OF requires ON versions
  EXECUTE FUNCTION refuse_change('A published version never changes');
