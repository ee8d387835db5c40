# `docker compose up -d` starts a Meilisearch that render-crawl finds by itself.
# It has no key, so it is published on the loopback address only.
services:
  meilisearch:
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

volumes:
  postgres-data:
  meilisearch-data:
