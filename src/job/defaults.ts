import { VERSION } from '../runtime/version.ts';

// These are kept out of the schemas' modules, so that `--help` can show them without loading zod.

export const DEFAULTS = {
  maxPages: 10_000,
  timeout: '30s',
  maxRetries: 2,
  scope: 'seed',
  ranker: 'breadth',
  render: 'auto',
  userAgent: `Mozilla/5.0 (compatible; render-crawl/${VERSION})`,
  index: 'pages',
  dataDir: '.render-crawl',
  searchLimit: 10,
  pdfFile: 'output/documentation.pdf',
  markdownFolder: 'output/markdown',
  searchBoxFolder: 'output/search-box',
} as const;

export const CHECK_DEFAULTS = { failOn: 'error', slowPage: '3s' } as const;

export const SERVE_DEFAULTS = {
  host: '127.0.0.1',
  port: 8022,
  maxRuns: 2,
  logLevel: 'info',
  maxPageAge: '7d',
} as const;

/** Where `docker compose up` puts Meilisearch. */
export const LOCAL_MEILI_URL = 'http://127.0.0.1:7700';
