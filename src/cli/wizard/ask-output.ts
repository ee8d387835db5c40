import { parseServer } from '../../job/address.ts';
import { DATABASE_URL_FORM, isDatabaseUrl } from '../../job/database-url.ts';
import { LOCAL_MEILI_URL } from '../../job/defaults.ts';
import { quote } from '../../job/usage-error.ts';
import type { Variables } from '../../job/variables.ts';
import type { Prompts } from './prompts.ts';

/** A variable for the manifest to refer to. With a `value`, it is yet to be written to `.env`. */
export interface Secret {
  name: string;
  value?: string;
}

export type Destination =
  | { mode: 'search'; meili?: { url: string; key?: Secret } }
  | { mode: 'database'; url: Secret }
  | { mode: 'pdf' | 'markdown' };

const MODES: { value: Destination['mode']; label: string; hint: string }[] = [
  { value: 'search', label: 'Search', hint: 'the built-in index, or Meilisearch' },
  { value: 'database', label: 'Database', hint: 'tables in PostgreSQL' },
  { value: 'pdf', label: 'PDF', hint: 'one book, with a chapter for each page' },
  { value: 'markdown', label: 'Markdown', hint: 'a file for each page' },
];

export async function askOutput(
  prompts: Prompts,
  variables: Variables,
  usual: Destination['mode'],
): Promise<Destination> {
  const mode = await prompts.select('What should the crawl make?', MODES, usual);
  if (mode === 'search') return { mode, meili: await askMeili(prompts, variables) };
  return mode === 'database' ? { mode, url: await askDatabase(prompts, variables) } : { mode };
}

async function askMeili(prompts: Prompts, variables: Variables): Promise<{ url: string; key?: Secret } | undefined> {
  const known = parseServer(variables.find('MEILISEARCH_URL')?.value ?? '');
  if (!(await prompts.confirm('Fill a Meilisearch server too, beside the built-in index?', known !== undefined))) {
    return undefined;
  }
  const checkUrl = (answer: string): string | undefined =>
    parseServer(answer) ? undefined : 'Type an http or https URL without a password or a query.';
  const usual = known ?? LOCAL_MEILI_URL;
  const url = parseServer(await prompts.text('Its URL', checkUrl, usual)) ?? usual;

  // An API key from the environment belongs to the environment's server only.
  const name = 'MEILISEARCH_API_KEY';
  if (url === usual && variables.find(name) && (await prompts.confirm(`Use the key in ${name}?`))) {
    return { url, key: { name } };
  }
  const value = await prompts.secret('Its API key, if it has one', (answer) =>
    /^[\x20-\x7e]*$/.test(answer) ? undefined : 'A key has only printable ASCII characters.',
  );
  return { url, key: value === '' ? undefined : { name: freeName(name, variables), value } };
}

async function askDatabase(prompts: Prompts, variables: Variables): Promise<Secret> {
  const name = 'DATABASE_URL';
  const known = variables.find(name)?.value ?? '';
  if (isDatabaseUrl(known) && (await prompts.confirm(`Use the database in ${name}, ${quote(known)}?`))) return { name };
  const value = await prompts.secret('The database, as postgres://USER:PASSWORD@HOST:PORT/DATABASE', (answer) =>
    isDatabaseUrl(answer) ? undefined : `It ${DATABASE_URL_FORM}.`,
  );
  return { name: freeName(name, variables), value };
}

/** A variable that is set may be some app's own, so a new secret never takes its name. */
function freeName(usual: string, variables: Variables): string {
  for (let number = 0; ; number += 1) {
    const name = number === 0 ? usual : `CRAWL_${usual}${number === 1 ? '' : `_${number}`}`;
    if (variables.find(name) === undefined) return name;
  }
}
