import { DEFAULTS } from '../job/defaults.ts';
import { quote, usageError } from '../job/usage-error.ts';
import { Flag } from './flag.ts';

export const SCOPE_FLAGS: Flag[] = [
  new Flag(
    '--scope <seed|origin>',
    `seed: a seed that ends in / keeps the crawl in that folder (default: ${DEFAULTS.scope})`,
  ),
  new Flag('--include <regex>', 'visit only URLs that match; repeatable').repeatable(),
  new Flag('--exclude <regex>', 'leave out, and remove, URLs that match; repeatable').repeatable(),
];

export const MANNERS_FLAGS: Flag[] = [
  new Flag('--timeout <duration>', `give up on a page after this long (default: ${DEFAULTS.timeout})`),
  new Flag('--max-retries <n>', `further tries for a page that failed (default: ${DEFAULTS.maxRetries})`).numeric(),
  new Flag('--concurrency <n>', 'pages open at once (default: by machine)').numeric(),
  new Flag('--delay <duration>', 'time between page loads (default: 500ms on public hosts, else 0)'),
  new Flag('--own-site', 'allow a shorter delay on a public host'),
  new Flag('--ignore-robots', 'ignore robots.txt and the robots tags'),
  new Flag('--user-agent <text>', 'send this User-Agent'),
  new Flag('--proxy <url>', 'send every request through this http(s) proxy'),
];

export const READING_FLAGS: Flag[] = [
  new Flag('--render <mode>', `use the browser: auto, always or never (default: ${DEFAULTS.render})`),
  new Flag('--wait-for <selector>', 'read a page only once this matches'),
  new Flag('--content <selector>', 'take the text from these elements'),
  new Flag('--remove <selector>', 'leave these elements out; repeatable').repeatable(),
  new Flag('--explore', 'click what looks like navigation to find routes'),
  new Flag('--block <pattern>', 'withhold requests whose URL contains this (* is anything); repeatable').repeatable(),
  new Flag('--no-block', 'let known analytics and error trackers through').sets('blockTelemetry'),
  new Flag('--browser-path <file>', 'use this Chromium, Chrome or Edge'),
  new Flag('--headed', 'show the browser'),
];

export const ACCESS_FLAGS: Flag[] = [
  new Flag('-H, --header <line>', 'send "Name: value" to the site; repeatable').sets('headers').argParser(addHeader),
  new Flag('--basic-auth <user:pass>', 'sign in with HTTP basic authentication'),
  new Flag('--storage-state <file>', 'start from cookies and storage saved by Playwright'),
  new Flag('--trust-origin <origin>', 'an API or sign-in host that gets the credentials too; repeatable')
    .sets('trustOrigins')
    .repeatable(),
  new Flag('--insecure', 'accept any TLS certificate'),
  new Flag('--map-origin <from=to>', 'request TO where links and sitemaps say FROM; repeatable')
    .sets('mapOrigins')
    .argParser(addMapping),
  new Flag('--public-url <origin>', 'write this origin into the documents'),
];

export const MEILI_FLAGS: Flag[] = [
  new Flag('--meili-url <url>', 'the Meilisearch server (env: MEILISEARCH_URL)'),
  new Flag('--meili-key <key>', 'its API key (env: MEILISEARCH_API_KEY)'),
  new Flag('--index <name>', `its index (default: ${DEFAULTS.index})`),
  new Flag('--no-meili', 'use only the embedded index'),
];

export const SITE_FLAG = new Flag('--site <name>', 'the site that the documents belong to (default: their origin)');
export const DATA_DIR_FLAG = new Flag(
  '--data-dir <dir>',
  `where crawls and the embedded index are kept (default: ${DEFAULTS.dataDir})`,
);
export const JSON_FLAG = new Flag('--json', 'print the result as JSON');

/** The message leaves the line out, as it is likely to hold a secret. */
function addHeader(line: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^\s*([^\s:]+)\s*:\s*(\S.*)$/s.exec(line) ?? [];
  if (name === undefined || value === undefined)
    throw usageError('--header must have the form "Name: value", in quotes.');
  const key = name.toLowerCase();
  const values = Object.hasOwn(earlier, key) ? [earlier[key], value.trim()] : [value.trim()];
  return { ...earlier, [key]: values.join(key === 'cookie' ? '; ' : ', ') };
}

function addMapping(mapping: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, from, to] = /^([^=]+)=([^=]+)$/.exec(mapping) ?? [];
  if (from === undefined || to === undefined)
    throw usageError(`--map-origin must have the form FROM=TO, not ${quote(mapping)}.`);
  return { ...earlier, [from]: to };
}
