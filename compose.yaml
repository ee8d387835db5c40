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

volumes:
  meilisearch-data:
