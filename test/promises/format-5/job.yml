# yaml-language-server: $schema=../manifest.schema.json
# Keeps a Meilisearch index in step with a site's docs.
name: docs-search
labels:
  team: docs
config:
  seeds:
    - kind: static_list
      params:
        urls:
          - ${SITE:-https://docs.example.com}/docs/
  stopping_criteria:
    - kind: max_urls
      params:
        max_urls: ${PAGES:-2000}
    - kind: max_age
      params:
        max_age: 15m
  filters:
    - kind: regex_patterns
      params:
        deny: ["/changelog/", '/v\d+/']
  reading:
    remove: ["#feedback", ".edit-link"]
  publishing:
    meili_url: ${MEILISEARCH_URL:-http://127.0.0.1:7700}
    meili_key: ${MEILISEARCH_API_KEY:-}
    index: docs
