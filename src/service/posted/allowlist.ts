import type { Path } from '../../job/manifest/manifest-error.ts';
import { childOf } from '../../job/manifest/outline.ts';
import { invalid } from '../service-error.ts';

type Rule = (value: unknown, path: Path) => void;

const NOT_HERE = 'is not open to a job that is posted to a server';
const DATABASE_FORM = 'must have a user, a password and a host, and no parameter but sslmode or channel_binding';
const anything: Rule = () => {};

/** A mapping that may have the `plain` keys, with any value that the schema takes, and the keys of `nested`. */
function keys(plain: string, nested: Record<string, Rule> = {}): Rule {
  const rules = new Map([
    ...(plain.match(/\S+/g) ?? []).map((key) => [key, anything] as const),
    ...Object.entries(nested),
  ]);
  return (value, path) => {
    for (const [key, child] of Object.entries(value ?? {})) {
      const rule = rules.get(key);
      if (!rule) throw invalid([...path, key], NOT_HERE);
      rule(child, [...path, key]);
    }
  };
}

function each(rule: Rule): Rule {
  return (list, path) => (list as unknown[]).forEach((item, index) => rule(item, [...path, index]));
}

/** A list of `{ kind, params }`, with a rule for the params of each kind. */
function parts(kinds: Record<string, Rule>): Rule {
  return each((part, path) => {
    const kind = String(childOf(part, 'kind'));
    const params = kinds[kind];
    if (!params) throw invalid([...path, 'kind'], `names ${kind}, which ${NOT_HERE}`);
    keys('kind params')(part, path);
    params(childOf(part, 'params'), [...path, 'params']);
  });
}

function only(isAllowed: (value: unknown) => boolean, problem: string): Rule {
  return (value, path) => {
    if (!isAllowed(value)) throw invalid(path, problem);
  };
}

/** The driver would fill what is missing from this machine, and has parameters that name its files and sockets. */
function isSelfContained(databaseUrl: unknown): boolean {
  const url = URL.parse(String(databaseUrl));
  if (!url?.username || !url.password || !/^[\w.[\]:-]+$/.test(url.hostname)) return false;
  return [...url.searchParams.keys()].every((name) => name === 'sslmode' || name === 'channel_binding');
}

const postgres: Rule = (params, path) => {
  keys('database_url')(params, path);
  only(isSelfContained, DATABASE_FORM)(childOf(params, 'database_url'), [...path, 'database_url']);
};

const pipeline = keys('name', {
  navigator: keys('kind', { params: keys('') }),
  steps: parts({
    condition: keys('url selector text negate'),
    extractor: keys('kind fields'),
    asset_resolver: keys(''),
  }),
  actions: parts({
    to_blob: keys('directory'),
    jsonl: keys('file'),
    pdf: keys('file title'),
    meilisearch: keys('url key index'),
    postgres,
    webhook: keys('url headers secret batch_size timeout max_retries'),
  }),
});

const config = keys('scope', {
  seeds: parts({ static_list: keys('urls'), sitemap: keys('urls') }),
  stopping_criteria: parts({
    max_urls: keys('max_urls'),
    max_depth: keys('max_depth'),
    max_age: keys('max_age'),
    max_failures: keys('max_failures'),
    max_empty_evaluations: keys('max_empty_evaluations'),
  }),
  filters: parts({
    regex_patterns: keys('allow deny visit_all'),
    max_depth: keys('max_depth'),
    budget: keys('max_urls'),
    robots_txt: keys('enabled'),
  }),
  ranker: keys('kind', { params: keys('') }),
  mutators: parts({ sanitize: keys('strip_fragment strip_query strip_params') }),
  fetcher: keys('timeout max_retries concurrency delay own_site user_agent proxy', {
    client: keys('kind', { params: keys('') }),
  }),
  reading: keys('wait_for content remove explore locale files block block_telemetry'),
  access: keys('headers basic_auth allow_requests wait_for_server trust_origins insecure map_origins public_url', {
    storage_state: only((state) => typeof state === 'object', 'must be the storage state itself, not a file'),
  }),
  publishing: keys(
    'meili meili_url meili_key index site format expect boost synonyms publish_private force_prune dry_run',
  ),
  state: keys('revisit'),
  pipelines: each(pipeline),
});

/**
 * Throws for all in a valid manifest that is not listed here. Add an option only if it cannot reach the server's files,
 * programs or environment; if it holds a secret, add it to secret-places.ts too.
 */
export function checkAllowed(manifest: unknown): void {
  keys('$schema version name labels', { config })(manifest, []);
}
