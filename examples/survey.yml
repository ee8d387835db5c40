# yaml-language-server: $schema=../manifest.schema.json
# Reads the most linked pages of several sites, a few of each, into one file.
name: survey
config:
  seeds:
    - kind: file
      params:
        path: ${SEEDS:-seeds.txt}
  stopping_criteria:
    - kind: max_empty_evaluations
      params:
        max_empty_evaluations: 50
  filters:
    - kind: budget
      params:
        max_urls: 100
  ranker:
    kind: page_rank
  mutators:
    - kind: sanitize
      params:
        strip_params: [ref, "sort*"]
  fetcher:
    timeout: 20s
    max_retries: 1
  pipelines:
    - actions:
        - kind: jsonl
          params:
            file: output/survey.jsonl
