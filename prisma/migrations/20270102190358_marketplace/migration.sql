-- CreateTable
CREATE TABLE "catalog_changes" (
    "id" TEXT NOT NULL,

    CONSTRAINT "catalog_changes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "marketplace_objects" (
    "id" TEXT NOT NULL,
    "is_tree" BOOLEAN NOT NULL,
    "size" INTEGER NOT NULL,
    "bytes" BYTEA,
    "blob_hash" TEXT,

    CONSTRAINT "marketplace_objects_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "marketplace_folders" (
    "key" TEXT NOT NULL,
    "tree" TEXT NOT NULL,

    CONSTRAINT "marketplace_folders_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "marketplace_commits" (
    "reader" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "parent" TEXT,
    "tree" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "is_restored" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "marketplace_commits_pkey" PRIMARY KEY ("reader","number")
);

-- CreateTable
CREATE TABLE "mirrors" (
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "token" TEXT,
    "collections" TEXT[],
    "private_namespaces" TEXT[],
    "requested" BOOLEAN NOT NULL DEFAULT true,
    "revision" TEXT,
    "tree" TEXT,
    "commit" TEXT,
    "pushed_at" TIMESTAMPTZ(3),
    "tried_at" TIMESTAMPTZ(3),
    "error" TEXT,

    CONSTRAINT "mirrors_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "mirrors_url_branch_key" ON "mirrors"("url", "branch");

-- Each transaction adds a row of its own and removes those before it, so none waits for another.
CREATE FUNCTION note_catalog_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('skillyard.catalog_changed', true) IS DISTINCT FROM 'true' THEN
    PERFORM set_config('skillyard.catalog_changed', 'true', true);
    DELETE FROM catalog_changes WHERE id IN (SELECT id FROM catalog_changes FOR UPDATE SKIP LOCKED);
    INSERT INTO catalog_changes (id) VALUES (gen_random_uuid());
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON skills FOR EACH ROW EXECUTE FUNCTION note_catalog_change();
CREATE TRIGGER note_change AFTER INSERT OR UPDATE ON versions FOR EACH ROW EXECUTE FUNCTION note_catalog_change();
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON labels FOR EACH ROW EXECUTE FUNCTION note_catalog_change();
