-- CreateEnum
CREATE TYPE "OAuthSecretKind" AS ENUM ('code', 'access', 'refresh');

-- AlterTable
ALTER TABLE "api_tokens" ADD COLUMN     "client_id" TEXT,
ALTER COLUMN "hash" DROP NOT NULL;

-- CreateTable
CREATE TABLE "oauth_clients" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "redirect_uris" TEXT[],
    "secret_hash" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "oauth_clients_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "oauth_secrets" (
    "hash" TEXT NOT NULL,
    "token_id" TEXT NOT NULL,
    "kind" "OAuthSecretKind" NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "used_at" TIMESTAMPTZ(3),
    "redirect_uri" TEXT,
    "code_challenge" TEXT,

    CONSTRAINT "oauth_secrets_pkey" PRIMARY KEY ("hash")
);

-- CreateIndex
CREATE INDEX "oauth_clients_created_at_idx" ON "oauth_clients"("created_at");

-- CreateIndex
CREATE INDEX "oauth_secrets_token_id_idx" ON "oauth_secrets"("token_id");

-- CreateIndex
CREATE INDEX "oauth_secrets_expires_at_idx" ON "oauth_secrets"("expires_at");

-- CreateIndex
CREATE INDEX "api_tokens_client_id_idx" ON "api_tokens"("client_id");

-- AddForeignKey
ALTER TABLE "api_tokens" ADD CONSTRAINT "api_tokens_client_id_fkey" FOREIGN KEY ("client_id") REFERENCES "oauth_clients"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "oauth_secrets" ADD CONSTRAINT "oauth_secrets_token_id_fkey" FOREIGN KEY ("token_id") REFERENCES "api_tokens"("id") ON DELETE CASCADE ON UPDATE CASCADE;
