-- CreateTable
CREATE TABLE "package_resolutions" (
    "version_id" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "runtime" TEXT NOT NULL,
    "resolution" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "resolved_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "package_resolutions_pkey" PRIMARY KEY ("version_id","request","position")
);

-- CreateTable
CREATE TABLE "early_installs" (
    "version_id" TEXT NOT NULL,
    "machines" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "early_installs_pkey" PRIMARY KEY ("version_id")
);

-- AddForeignKey
ALTER TABLE "package_resolutions" ADD CONSTRAINT "package_resolutions_version_id_fkey" FOREIGN KEY ("version_id") REFERENCES "versions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "early_installs" ADD CONSTRAINT "early_installs_version_id_fkey" FOREIGN KEY ("version_id") REFERENCES "versions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
