# `docker compose up -d` starts a Meilisearch that render-crawl finds by itself.
# It has no key, so it is published on the loopback address only.
# The other services start only with their profiles: see docs/workers.md.

x-render-crawl: &render-crawl
  build: .
  restart: unless-stopped

services:
  meilisearch:
    # After raising this tag, start it once with MEILI_UPGRADE_DB=true: it does not open an older volume by itself.
    image: getmeili/meilisearch:v1.55.0
    environment:
      MEILI_NO_ANALYTICS: "true"
    ports:
      - "127.0.0.1:7700:7700"
    volumes:
      - meilisearch-data:/meili_data
    healthcheck:
      test: ["CMD", "curl", "--fail", "--silent", "http://127.0.0.1:7700/health"]
      interval: 5s
      timeout: 3s
      retries: 12

  # `docker compose --profile postgres up -d`, then
  # DATABASE_URL=postgres://crawler:crawler@127.0.0.1:5432/crawl
  postgres:
    profiles: [postgres]
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: crawler
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-crawler}
      POSTGRES_DB: crawl
    ports:
      - "127.0.0.1:5432:5432"
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "crawler", "--dbname", "crawl"]
      interval: 5s
      timeout: 3s
      retries: 12

  server:
    <<: *render-crawl
    profiles: [server]
    command: [serve, --host, 0.0.0.0, --port, "8022", --redis, "redis://redis:6379"]
    environment:
      # Compose would demand a required variable of every profile, so it is the server that refuses to start without.
      RENDER_CRAWL_TOKEN: ${RENDER_CRAWL_TOKEN:-}
      RENDER_CRAWL_REDIS_PASSWORD: ${RENDER_CRAWL_REDIS_PASSWORD:-}
      MEILISEARCH_URL: http://meilisearch:7700
    ports:
      - "127.0.0.1:8022:8022"
    networks: [default, workers]
    volumes:
      - render-crawl-data:/data
    depends_on:
      meilisearch:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "node", "-e", "fetch('http://127.0.0.1:8022/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      timeout: 5s
      retries: 6

  worker:
    <<: *render-crawl
    profiles: [server, workers]
    command: [worker, --redis, "redis://redis:6379"]
    environment:
      RENDER_CRAWL_REDIS_PASSWORD: ${RENDER_CRAWL_REDIS_PASSWORD:-}
    # It runs other people's pages, so it shares no network with the Meilisearch that has no key.
    networks: [workers]
    depends_on:
      redis:
        condition: service_healthy

  redis:
    image: redis:7-alpine
    profiles: [server, workers, redis]
    restart: unless-stopped
    # Sites' credentials pass through it, and nothing in it needs to survive, so it writes no file.
    command: [redis-server, --save, "", --requirepass, "${RENDER_CRAWL_REDIS_PASSWORD:-}"]
    ports:
      - "127.0.0.1:6379:6379"
    networks: [workers]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -qE 'PONG|NOAUTH'"]
      interval: 5s
      timeout: 3s
      retries: 12

networks:
  workers:

volumes:
  render-crawl-data:
  postgres-data:
  meilisearch-data:
