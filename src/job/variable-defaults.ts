import { resolve } from 'node:path';
import type { Pipeline } from '../model/pipeline.ts';
import { DATABASE_URL_FORM, isDatabaseUrl } from './database-url.ts';
import { DEFAULTS } from './defaults.ts';
import { MAX_DURATION_MS } from './duration.ts';
import { nearestName } from './nearest-name.ts';
import type { CrawlOptions } from './options.ts';
import { quote, usageError } from './usage-error.ts';
import type { Variables } from './variables.ts';

type Options = Partial<CrawlOptions>;

const NUMBERS = [
  { name: 'MAX_DEPTH', option: 'maxDepth', least: 0 },
  { name: 'MAX_PAGES', option: 'maxPages', least: 0 },
  { name: 'WORKER_COUNT', option: 'concurrency', least: 1 },
  { name: 'CRAWL_DELAY_MS', option: 'delay', least: 0 },
] as const;

/** The options that variables give where `given` has none, and their names. One that is not needed is not looked at. */
export function variableDefaults(
  given: Options,
  variables: Variables,
): { options: Options; names: Record<string, string> } {
  const options: Options = {};
  const names: Record<string, string> = {};
  for (const { name, option, least } of NUMBERS) {
    const found =
      given[option] === undefined ? variables.findShared(name, (value) => isNumberLike(value, least)) : undefined;
    if (found === undefined) continue;
    const number = /^\d+$/.test(found.value.trim()) ? Number(found.value) : Number.NaN;
    if (!(number >= least && number <= MAX_DURATION_MS)) {
      throw usageError(`${found.label} must be a whole number of ${least} or more, not ${quote(found.value)}.`);
    }
    if (option === 'delay') options.delay = `${number}ms`;
    else options[option] = number;
    names[option] = name;
  }
  return { options, names };
}

/** `1,000` is a slip of the user's. `auto`, `-1` and `0` workers are how other programs say "as many as suit". */
function isNumberLike(value: string, least: number): boolean {
  return /^\s*\d/.test(value) && !(Number(value) < least);
}

const OUTPUT_MODES = ['search', 'database', 'pdf'] as const;

export function outputModeOf(variables: Variables): (typeof OUTPUT_MODES)[number] {
  const found = variables.findShared('OUTPUT_MODE', (value) => nearestName(value.trim(), OUTPUT_MODES) !== undefined);
  if (found === undefined) return 'search';
  const mode = OUTPUT_MODES.find((name) => name === found.value.trim().toLowerCase());
  if (mode) return mode;
  throw usageError(`${found.label} must be search, database or pdf, not ${quote(found.value)}.`);
}

/** What OUTPUT_MODE asks for beside the usual index. DATABASE_URL is read only for OUTPUT_MODE=database. */
export function outputModePipelines(variables: Variables): Pipeline[] | undefined {
  const mode = outputModeOf(variables);
  if (mode === 'search') return undefined;
  const pipeline = { name: 'OUTPUT_MODE', steps: [] };
  if (mode === 'pdf') return [{ ...pipeline, actions: [{ kind: 'pdf', path: resolve(DEFAULTS.pdfFile) }] }];
  const url = variables.find('DATABASE_URL');
  if (url === undefined)
    throw usageError(`${variables.find('OUTPUT_MODE')?.label} is database, which needs DATABASE_URL.`);
  if (!isDatabaseUrl(url.value)) throw usageError(`${url.label} ${DATABASE_URL_FORM}.`);
  return [{ ...pipeline, actions: [{ kind: 'postgres', url: url.value }] }];
}
