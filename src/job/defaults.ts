import { VERSION } from './version.ts';

/** Apart from the schema, so that `--help` can show them without loading it. */
export const DEFAULTS = {
  maxPages: 10_000,
  timeout: '30s',
  maxRetries: 2,
  scope: 'seed',
  ranker: 'breadth',
  render: 'auto',
  userAgent: `Mozilla/5.0 (compatible; render-crawl/${VERSION})`,
  index: 'pages',
  format: 'pages',
  dataDir: '.render-crawl',
  searchLimit: 10,
} as const;

/** Where `docker compose up` puts Meilisearch. */
export const LOCAL_MEILI_URL = 'http://127.0.0.1:7700';
