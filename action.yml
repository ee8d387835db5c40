name: render-crawl
description: Check a deployed site in a real browser, or bring its search index in step with it
branding:
  icon: search
  color: blue

inputs:
  url:
    description: Where the crawl starts. Several URLs go one a line
    required: true
  command:
    description: '"check" fails on what a visitor would meet; "index" crawls and updates Meilisearch'
    default: check
  wait-for-server:
    description: How long to wait for the deploy to answer
    default: 60s
  headers:
    description: 'Headers for the site, as "Name: value", one a line'
  basic-auth:
    description: USER:PASSWORD for HTTP basic authentication
  storage-state:
    description: A file with a saved session
  login:
    description: A module that signs in on a Playwright page
  fail-on:
    description: "check: the severity that fails the step"
  baseline:
    description: "check: a file of known findings, which do not fail the step"
  min-pages:
    description: "check: fail if fewer pages are found"
  against:
    description: "check: the URL of production, to compare with"
  forbid-text:
    description: "check: regular expressions that no page may show, one a line"
  require:
    description: 'check: elements that pages must show, as "/path=selector", one a line'
  levels:
    description: 'check: "rule=error" or "rule=warning", one a line'
  a11y:
    description: 'check: "true" adds the serious findings of axe-core'
    default: "false"
  require-complete:
    description: 'check: "true" fails a check that was kept from pages'
    default: "false"
  external:
    description: 'check: "true" also checks links to other sites'
    default: "false"
  report-dir:
    description: "check: the folder for report.html, junit.xml and findings.sarif"
    default: render-crawl-report
  meili-url:
    description: "index: the Meilisearch server"
  meili-key:
    description: "index: its API key"
  index:
    description: "index: the name of the index"
  public-url:
    description: The production origin, if the crawled one is a preview
  args:
    description: Further arguments, one a line, such as --exclude=/changelog/

outputs:
  exit-code:
    description: 0 passed, 1 findings or a refused plan, 2 bad usage, 3 could not crawl or publish
    value: ${{ steps.crawl.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Build render-crawl
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -f dist/cli/main.js || npm ci --include=dev --no-audit --no-fund

    # Inputs reach the script only as variables, so none is ever read as shell code, and no secret is an argument.
    - name: Run render-crawl
      id: crawl
      shell: bash
      env:
        # Git Bash on Windows would turn an argument such as --exclude=/changelog/ into a path.
        MSYS2_ARG_CONV_EXCL: "*"
        INPUT_URL: ${{ inputs.url }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_WAIT_FOR_SERVER: ${{ inputs.wait-for-server }}
        INPUT_LOGIN: ${{ inputs.login }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_MIN_PAGES: ${{ inputs.min-pages }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_FORBID_TEXT: ${{ inputs.forbid-text }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_LEVELS: ${{ inputs.levels }}
        INPUT_A11Y: ${{ inputs.a11y }}
        INPUT_REQUIRE_COMPLETE: ${{ inputs.require-complete }}
        INPUT_EXTERNAL: ${{ inputs.external }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}
        INPUT_INDEX: ${{ inputs.index }}
        INPUT_PUBLIC_URL: ${{ inputs.public-url }}
        INPUT_ARGS: ${{ inputs.args }}
        RENDER_CRAWL_HEADERS: ${{ inputs.headers || env.RENDER_CRAWL_HEADERS }}
        RENDER_CRAWL_BASIC_AUTH: ${{ inputs.basic-auth || env.RENDER_CRAWL_BASIC_AUTH }}
        RENDER_CRAWL_STORAGE_STATE: ${{ inputs.storage-state || env.RENDER_CRAWL_STORAGE_STATE }}
        MEILISEARCH_URL: ${{ inputs.meili-url || env.MEILISEARCH_URL }}
        MEILISEARCH_API_KEY: ${{ inputs.meili-key || env.MEILISEARCH_API_KEY }}
      run: |
        args=()
        flag() { if [ -n "$2" ]; then args+=("$1=$2"); fi; }
        flags() { while read -r line; do flag "$1" "$line"; done <<< "$2"; }
        lines() { while read -r line; do if [ -n "$line" ]; then args+=("$line"); fi; done <<< "$1"; }
        refuse() { echo "::error::$1"; echo 'exit-code=2' >> "$GITHUB_OUTPUT"; exit 2; }

        case "$INPUT_COMMAND" in
          check)
            args+=(check)
            flag --fail-on "$INPUT_FAIL_ON"
            flag --baseline "$INPUT_BASELINE"
            flag --min-pages "$INPUT_MIN_PAGES"
            flag --against "$INPUT_AGAINST"
            flags --forbid-text "$INPUT_FORBID_TEXT"
            flags --require "$INPUT_REQUIRE"
            flags --level "$INPUT_LEVELS"
            flag --html "${INPUT_REPORT_DIR:+$INPUT_REPORT_DIR/report.html}"
            flag --junit "${INPUT_REPORT_DIR:+$INPUT_REPORT_DIR/junit.xml}"
            flag --sarif "${INPUT_REPORT_DIR:+$INPUT_REPORT_DIR/findings.sarif}"
            if [ "$INPUT_A11Y" = true ]; then args+=(--a11y); fi
            if [ "$INPUT_REQUIRE_COMPLETE" = true ]; then args+=(--require-complete); fi
            if [ "$INPUT_EXTERNAL" = true ]; then args+=(--external); fi
            ;;
          index)
            if [ -z "$MEILISEARCH_URL" ]; then refuse 'The command "index" needs meili-url.'; fi
            flag --index "$INPUT_INDEX"
            ;;
          *) refuse 'The input "command" must be check or index.' ;;
        esac
        flag --wait-for-server "$INPUT_WAIT_FOR_SERVER"
        flag --login "$INPUT_LOGIN"
        flag --public-url "$INPUT_PUBLIC_URL"
        lines "$INPUT_ARGS"
        args+=(--)
        lines "$INPUT_URL"

        code=0
        node "$GITHUB_ACTION_PATH/dist/cli/main.js" "${args[@]}" || code=$?
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        exit "$code"
