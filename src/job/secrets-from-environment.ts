import { type FrontEnd, renaming } from './front-end.ts';
import { addHeaderLine } from './header-line.ts';
import type { CrawlOptions } from './options.ts';

const VARIABLES = {
  headers: 'RENDER_CRAWL_HEADERS',
  basicAuth: 'RENDER_CRAWL_BASIC_AUTH',
  storageState: 'RENDER_CRAWL_STORAGE_STATE',
} as const;

/**
 * Fills in the credentials that were not given, so that they need not show in a list of processes. In the front end
 * that comes back, such an option goes by its variable's name.
 */
export function secretsFromEnvironment(given: CrawlOptions, frontEnd: FrontEnd): [CrawlOptions, FrontEnd] {
  let options = given;
  const names: Record<string, string> = {};
  for (const option of ['headers', 'basicAuth', 'storageState'] as const) {
    const value = frontEnd.env[VARIABLES[option]]?.trim();
    if (!value || given[option] !== undefined) continue;
    options = { ...options, [option]: option === 'headers' ? headersIn(value) : value };
    names[option] = VARIABLES[option];
  }
  return [options, renaming(frontEnd, names)];
}

function headersIn(text: string): Record<string, string> {
  const complaint = `${VARIABLES.headers} must have one "Name: value" a line.`;
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return lines.reduce((headers, line) => addHeaderLine(headers, line, complaint), {});
}
