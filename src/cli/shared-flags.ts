import { DEFAULTS } from '../job/defaults.ts';
import { addHeaderLine } from '../job/header-line.ts';
import { quote, usageError } from '../job/usage-error.ts';
import { LIMITS } from '../model/limits.ts';
import { Flag } from './flag.ts';

export const SCOPE_FLAGS: Flag[] = [
  new Flag(
    '--scope <seed|origin>',
    `keep to the folder of a seed that ends in /, or cover its origin (default: ${DEFAULTS.scope})`,
  ),
  new Flag('--include <regex>', 'visit only URLs that match; repeatable').repeatable(),
  new Flag('--exclude <regex>', 'leave out, and remove, URLs that match; repeatable').repeatable(),
];

/** `--seeds` sets `seedFiles`, which `gatherSeeds` reads. */
const BOUNDS_FLAGS: Flag[] = [
  new Flag('--seeds <file>', 'start from the URLs in this file; repeatable').sets('seedFiles').repeatable(),
  ...SCOPE_FLAGS,
  new Flag('--strip-param <name>', 'drop this query parameter from links (a * at the end is anything); repeatable')
    .sets('sanitize')
    .argParser(addStrippedParam),
  new Flag(
    '--visit-all <regex>',
    'visit every URL that matches, even if others like it added no text; repeatable',
  ).repeatable(),
  new Flag('--max-pages <n>', `stop after this many pages; 0 is no cap (default: ${DEFAULTS.maxPages})`).numeric(),
  new Flag('--max-depth <n>', 'follow this many links from a seed').numeric(),
  new Flag('--max-time <duration>', 'stop after this long'),
  new Flag('--max-failures <n>', 'stop after this many failed pages').numeric(),
];

export const POLITENESS_FLAGS: Flag[] = [
  new Flag('--timeout <duration>', `the deadline of one page (default: ${DEFAULTS.timeout})`),
  new Flag('--max-retries <n>', `further tries for a failed page (default: ${DEFAULTS.maxRetries})`).numeric(),
  new Flag('--concurrency <n>', 'pages open at once (default: by machine)').numeric(),
  new Flag('--delay <duration>', 'time between page loads (default: 500ms on public hosts, else 0)'),
  new Flag('--own-site', 'allow a shorter delay on a public host'),
  new Flag('--ignore-robots', 'ignore robots.txt and the robots tags'),
  new Flag('--user-agent <text>', 'send this User-Agent'),
  new Flag('--proxy <url>', 'send every request through this http(s) proxy'),
];

export const BROWSER_PATH_FLAG = new Flag('--browser-path <file>', 'use this Chromium, Chrome or Edge');

export const READING_FLAGS: Flag[] = [
  new Flag('--render <mode>', `use the browser: auto, always or never (default: ${DEFAULTS.render})`),
  new Flag('--wait-for <selector>', 'read a page only once this matches'),
  new Flag('--content <selector>', 'take the text from these elements'),
  new Flag('--remove <selector>', 'leave these elements out; repeatable').repeatable(),
  new Flag('--explore', 'press every harmless button and tab, on every page, also when signed in'),
  new Flag('--locale <tag>', 'ask for this language, such as de; without it none is asked for'),
  new Flag('--files <pdf>', 'index the text of linked PDF files too').repeatable(),
  new Flag('--block <pattern>', 'withhold requests whose URL contains this (* is anything); repeatable').repeatable(),
  new Flag('--no-block-telemetry', 'let known analytics and error trackers through'),
  BROWSER_PATH_FLAG,
  new Flag('--headed', 'show the browser'),
];

export const ACCESS_FLAGS: Flag[] = [
  new Flag('-H, --header <line>', 'send "Name: value" to the site; repeatable').sets('headers').argParser(addHeader),
  new Flag('--basic-auth <user:pass>', 'sign in with HTTP basic authentication'),
  new Flag('--storage-state <file>', 'start from cookies and storage saved by Playwright'),
  new Flag('--login <file>', 'sign in first with this Playwright script'),
  new Flag('--allow-request <regex>', 'let a signed-in page send writes whose "METHOD URL" matches; repeatable')
    .sets('allowRequests')
    .repeatable(),
  new Flag('--wait-for-server <duration>', "wait this long for the seeds' servers to come up"),
  new Flag('--trust-origin <origin>', 'an API or sign-in host that gets the credentials too; repeatable')
    .sets('trustOrigins')
    .repeatable(),
  new Flag('--insecure', 'accept any TLS certificate'),
  new Flag('--map-origin <from=to>', 'request TO where links and sitemaps say FROM; repeatable')
    .sets('mapOrigins')
    .argParser(addMapping),
  new Flag('--public-url <origin>', 'write this origin into the documents'),
];

export const REDIS_FLAG = new Flag('--redis <url>', 'let the workers on this Redis or Valkey load the pages');
const WORKER_FLAGS: Flag[] = [
  REDIS_FLAG,
  new Flag(
    '--wait-for-workers <duration>',
    `stop after this long with no worker or no Redis (default: ${LIMITS.waitForWorkersMs / 1000}s)`,
  ),
];

export const MEILI_FLAGS: Flag[] = [
  new Flag('--meili-url <url>', 'the Meilisearch server (env: MEILISEARCH_URL)'),
  new Flag('--meili-key <key>', 'its API key (env: MEILISEARCH_API_KEY)'),
  new Flag('--index <name>', `its index (default: ${DEFAULTS.index})`),
  new Flag('--no-meili', 'use only the embedded index'),
];

/** Accepted and ignored by commands that never use Meilisearch, so that a script can pass it to every command. */
export const IDLE_NO_MEILI_FLAG = new Flag('--no-meili').hideHelp();

export const DATABASE_URL_FLAG = new Flag('--database-url <url>', 'the PostgreSQL database (env: DATABASE_URL)');
export const SITE_FLAG = new Flag('--site <name>', 'the site that the documents belong to (default: their origin)');
export const DATA_DIR_FLAG = new Flag(
  '--data-dir <dir>',
  `where crawls are kept (default: ${DEFAULTS.dataDir})`,
).argParser((dir) => {
  if (dir === '') throw usageError('--data-dir must have a value.');
  return dir;
});
export const ENV_FILE_FLAG = new Flag('--env-file <file>', 'read variables from this file, as if from the environment');
export const JSON_FLAG = new Flag('--json', 'print the result as JSON');
export const VERBOSITY_FLAGS: Flag[] = [
  new Flag('-q, --quiet', 'print only warnings, errors and the result').conflicts('verbose'),
  new Flag('-v, --verbose', 'print every page, and lists in full'),
];

/** How a site is walked, under the headings of `--help`. */
export const WALK_FLAG_GROUPS: Record<string, Flag[]> = {
  Bounds: BOUNDS_FLAGS,
  Politeness: POLITENESS_FLAGS,
  Reading: READING_FLAGS,
  Access: ACCESS_FLAGS,
  Workers: WORKER_FLAGS,
};

function addHeader(line: string, earlier: Record<string, string> = {}): Record<string, string> {
  return addHeaderLine(earlier, line, '--header must have the form "Name: value", in quotes.');
}

function addStrippedParam(name: string, earlier?: { stripParams: string[] }): { stripParams: string[] } {
  return { stripParams: [...(earlier?.stripParams ?? []), name] };
}

function addMapping(mapping: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, from, to] = /^([^=]+)=([^=]+)$/.exec(mapping) ?? [];
  if (from === undefined || to === undefined)
    throw usageError(`--map-origin must have the form FROM=TO, not ${quote(mapping)}.`);
  return { ...earlier, [from]: to };
}
