import { parseAddress } from '../../job/address.ts';
import type { Path } from '../../job/manifest/manifest-error.ts';
import { childOf } from '../../job/manifest/outline.ts';
import type { Config } from '../../job/manifest/schema.ts';
import { parseProxy } from '../../job/proxy.ts';
import { tokensIn } from '../../model/secret-names.ts';

/** The secret part of a value. `around` rebuilds the value with a replacement for that part. */
interface Part {
  secret: unknown;
  around(replacement: unknown): unknown;
}

interface SecretContext {
  value: unknown;
  /** The `params` of the action or seed that holds the value. */
  params: unknown;
  config: Config;
}

interface Place {
  /** Below `config`. A `*` is any key or position, and a position may be narrowed to a kind, as in `*webhook`. */
  at: string;
  /** Tells this secret from another one in the same value. */
  name?: string;
  partOf(value: unknown): Part | undefined;
  /** Whoever gets to see the secret. Asked only of a valid manifest. */
  recipients(context: SecretContext): string[];
}

export interface Slot {
  place: Place;
  path: Path;
  /** What the secret is for, such as a header of one name. */
  use: string;
  holder: object;
  key: string | number;
  params: unknown;
}

const whole = (secret: unknown): Part => ({ secret, around: (replacement) => replacement });

/** `pattern` splits the normalized URL into three groups: before the secret, the secret, and after it. */
function inUrl(pattern: RegExp, parse: (text: string) => URL | null | undefined = parseAddress): Place['partOf'] {
  return (value) => {
    const [, before, secret, after] = (typeof value === 'string' && pattern.exec(parse(value)?.href ?? '')) || [];
    return secret ? { secret, around: (replacement) => `${before}${String(replacement)}${after}` } : undefined;
  };
}

/** A query may hold several tokens, so all that follows the first goes with it. */
function fromFirstToken(value: unknown): Part | undefined {
  const href = (typeof value === 'string' && parseAddress(value)?.href) || '';
  const first = [...href.matchAll(/[?&][^?&]*/g)].find(([parameter]) => tokensIn(parameter).length > 0);
  if (first === undefined) return undefined;
  const start = href.indexOf('=', first.index) + 1;
  return { secret: href.slice(start), around: (replacement) => href.slice(0, start) + String(replacement) };
}

const USER_INFO = /^([a-z]+:\/\/)([^/?#@]+)(@.*)$/;
const PATH_AND_QUERY = /^([a-z]+:\/\/[^/]+\/)(.+)()$/;
const originOf = (address: unknown): string => parseAddress(String(address))?.origin ?? '';
const hrefOf = (address: unknown): string =>
  (typeof address === 'string' && parseAddress(address)?.href) || 'the server';

/** Who can see a secret in transit: a proxy, any certificate's holder, or the target of a `Host` header. */
function route({ fetcher, access }: Config): string[] {
  return [
    fetcher?.proxy && `proxy ${parseProxy(fetcher.proxy)?.origin}`,
    access?.insecure && 'any certificate',
    ...Object.entries(access?.headers ?? {}).map(([name, value]) => /^host$/i.test(name) && `host ${value}`),
  ].filter((each) => typeof each === 'string');
}

function site({ config }: SecretContext): string[] {
  const { seeds = [], access: { trust_origins = [], map_origins = {} } = {} } = config;
  const urls = seeds.flatMap(({ params }) => ('urls' in params ? params.urls : []));
  return [...new Set([...urls, ...trust_origins, ...Object.values(map_origins)].map(originOf)), ...route(config)];
}

const ownOrigin = ({ value, config }: SecretContext): string[] => [originOf(value), ...route(config)];
const actionUrl = ({ params, config }: SecretContext): string[] => [hrefOf(childOf(params, 'url')), ...route(config)];
const ACTION = 'pipelines.*.actions.*';

const PLACES: Place[] = [
  { at: 'seeds.*.params.urls.*', partOf: inUrl(USER_INFO), recipients: ownOrigin },
  { at: 'seeds.*.params.urls.*', name: 'token', partOf: fromFirstToken, recipients: ownOrigin },
  { at: 'access.headers.*', partOf: whole, recipients: site },
  { at: 'access.basic_auth', partOf: whole, recipients: site },
  { at: 'access.storage_state', partOf: whole, recipients: site },
  {
    at: 'fetcher.proxy',
    partOf: inUrl(USER_INFO, parseProxy),
    recipients: ({ value }) => [parseProxy(String(value))?.origin ?? ''],
  },
  {
    at: 'publishing.meili_key',
    partOf: whole,
    recipients: ({ config }) => [hrefOf(config.publishing?.meili_url), ...route(config)],
  },
  { at: `${ACTION}meilisearch.params.key`, partOf: whole, recipients: actionUrl },
  {
    at: `${ACTION}postgres.params.database_url`,
    partOf: inUrl(/^([a-z]+:\/\/[^/?#@:]*:)([^/?#@]+)(@.*)$/, (text) => URL.parse(text)),
    recipients: ({ value }) => [URL.parse(String(value))].map((url) => `${url?.host}${url?.search}`),
  },
  { at: `${ACTION}webhook.params.url`, partOf: inUrl(PATH_AND_QUERY), recipients: ownOrigin },
  { at: `${ACTION}webhook.params.headers.*`, partOf: whole, recipients: actionUrl },
  { at: `${ACTION}webhook.params.secret`, partOf: whole, recipients: actionUrl },
];

/** Where content, valid or not, has a value that may hold a secret. */
export function slotsIn(content: unknown): Slot[] {
  return PLACES.flatMap((place) => follow(place, content, ['config', ...place.at.split('.')], [], undefined));
}

function follow(place: Place, holder: unknown, [step = '', ...rest]: string[], above: Path, params: unknown): Slot[] {
  if (typeof holder !== 'object' || holder === null) return [];
  const isMatch = (key: string): boolean =>
    (step === key && step[0] !== '*') || step === '*' || step === `*${String(childOf(childOf(holder, key), 'kind'))}`;
  return Object.keys(holder)
    .filter(isMatch)
    .flatMap((name) => {
      const key = Array.isArray(holder) ? Number(name) : name;
      const [path, child] = [[...above, key], childOf(holder, key)];
      if (rest.length > 0) return follow(place, child, rest, path, step === 'params' ? child : params);
      const detail = typeof key === 'string' ? key.toLowerCase() : place.name;
      const use = detail === undefined ? place.at : `${place.at} ${detail}`;
      return { place, path, use, holder, key, params };
    });
}
