# This file has not been run by the project. See docs/deployment.md.
x-skillyard: &skillyard
  build:
    context: .
    args:
      DOCUMENT_TOOLS: ${DOCUMENT_TOOLS:-off}
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }
  env_file: .env
  environment:
    DATABASE_URL: postgresql://skillyard:${POSTGRES_PASSWORD:?}@postgres/skillyard
    SKILLYARD_SECRET: ${SKILLYARD_SECRET:?}
    SKILLYARD_URL: ${SKILLYARD_URL:-http://127.0.0.1:3000}

services:
  server:
    <<: *skillyard
    command: [serve, --no-worker]
    volumes: ["backups:/var/lib/skillyard"]
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:3000/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))",
        ]
      start_period: 30s

  worker:
    <<: *skillyard
    command: [worker]
    deploy: { replicas: 2 }

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: skillyard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, since the image's first start has a passing server that listens on a socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, skillyard]
      interval: 2s
      retries: 30

volumes:
  backups:
  postgres:
