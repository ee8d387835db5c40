/** Apart from the schema, so that `--help` can show them without loading it. */
export const SERVE_DEFAULTS = {
  host: '127.0.0.1',
  port: 8022,
  maxRuns: 2,
  logLevel: 'info',
  maxPageAge: '7d',
} as const;
