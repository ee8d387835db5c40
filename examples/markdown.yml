# yaml-language-server: $schema=../manifest.schema.json
# Mirrors the pages that a sitemap lists as Markdown files, with their images and without a browser.
name: docs-mirror
config:
  seeds:
    - kind: sitemap
      params:
        urls:
          - ${SITE:-https://docs.example.com}/sitemap.xml
  filters:
    - kind: max_depth
      params:
        max_depth: 0
  fetcher:
    client:
      kind: standard
  pipelines:
    - steps:
        - kind: extractor
          params:
            kind: markdown
        - kind: asset_resolver
      actions:
        - kind: to_blob
          params:
            directory: output
