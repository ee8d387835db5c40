import { unescape } from 'node:querystring';
import { escapeRegExp } from '../model/escape-regexp.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import { FORGERY_TOKEN_NAME } from '../model/secret-names.ts';
import type { SnapshotElement } from '../model/snapshot.ts';
import type { UrlRules } from '../model/url-rules.ts';
import type { Visit } from '../model/visit.ts';
import { secretsOfHeaders } from './find-secrets.ts';

/** Letters only, so that it is the same in a URL, in markup and in JSON. */
const MASK = 'REDACTED';
const MIN_LENGTH = 4;
/** A site may well use such a secret as a word of its own, as with the password `preview`. */
const WORD = /^(?:\p{L}{1,11}|.{1,5})$/u;
/** Tokens may be refreshed on every page. The oldest are of no use to anybody. */
const MAX_KEPT = 200;
/** A segment of a path, or a pair of a query. */
const URL_PIECE = /[^\s"'<>/?&#;]+/g;
/** A token against forgery is known by its parameter, also in an address that is itself a parameter's value. */
const FORGERY_TOKEN = String.raw`(?<=(?:[?&;]|%3[Ff]|%26)(?:${FORGERY_TOKEN_NAME})(?:=|%3[Dd]))(?:[\w.~+|-]|:(?=\w)|%(?!26)[\dA-Fa-f]{2}){4,}`;
const USER_INFO = /(?<=\b(?:http|ws)s?:\/\/)[^\s/?#]*@/g;

/** Masks the run's secrets in all that comes back from the site, before anything is judged, shown or stored. */
export class Secrets {
  readonly #given: string[];
  #learned: string[] = [];
  /** `inText` spares the secrets that are words, unless they are the value of a parameter. */
  #patterns: { inText: RegExp; inMessage: RegExp } | undefined;
  /** What each masked piece of a URL stood for, by origin and piece. */
  readonly #originals = new Map<string, string>();
  readonly #origins: string;
  readonly #isSignedIn: boolean;

  constructor(job: Job) {
    const { seeds, trustOrigins, publicUrl, credentials, seedTokens = [] } = job;
    this.#isSignedIn = isSignedIn(job);
    this.#origins = [...new Set(seeds.map((seed) => new URL(seed).origin)), ...trustOrigins, publicUrl].join(' ');
    this.#given = [...secretsOfHeaders(credentials), ...seedTokens];
    this.#compile();
  }

  get isEmpty(): boolean {
    return this.#patterns === undefined;
  }

  /** For the whole run. */
  keep(secret: string): void {
    this.#given.push(secret);
    this.#compile();
  }

  /** Until many newer ones have come. */
  learn(secrets: string[]): void {
    if (secrets.every((secret) => this.#learned.includes(secret))) return;
    this.#learned = [...new Set([...secrets, ...this.#learned])].slice(0, MAX_KEPT);
    this.#compile();
  }

  maskMessage(message: string): string {
    return this.#patterns ? message.replace(USER_INFO, '').replace(this.#patterns.inMessage, MASK) : message;
  }

  maskUrl(url: string): string {
    return this.#patterns ? this.#mask(url, URL.parse(url)?.origin ?? '') : url;
  }

  /** Rules are stored too, and a robots.txt may repeat a secret, as in a sitemap's address. */
  maskRules(rules: UrlRules): UrlRules {
    const robots = Object.entries(rules.robots).map(([origin, text]) => [origin, this.#mask(text, origin)] as const);
    return { ...rules, robots: Object.fromEntries(robots) };
  }

  /** The URL as its own origin wrote it, for the request and for nothing else. */
  unmaskUrl(url: string): string {
    if (!url.includes(MASK)) return url;
    const { origin } = new URL(url);
    return url.replace(URL_PIECE, (piece) => this.#originals.get(`${origin} ${piece}`) ?? piece);
  }

  /** The session that a visit has captured stays as it is. It is never stored. */
  maskVisit(visit: Visit): Visit {
    const hops = visit.hops.map((hop) => ({ ...hop, url: hop.url.replace(USER_INFO, '') }));
    if (!this.#patterns) return { ...visit, hops };
    const { origin } = new URL(visit.url);
    if (visit.kind !== 'loaded') return this.#maskAll({ ...visit, hops }, origin);

    const { session, snapshot, source, ...rest } = visit;
    return {
      ...this.#maskAll({ ...rest, hops }, origin),
      session,
      source: source && this.#mask(source, origin),
      snapshot: snapshot && { url: this.#maskAll(snapshot.url, origin), root: this.#maskTree(snapshot.root, origin) },
    };
  }

  #maskAll<Value>(value: Value, origin: string): Value {
    return JSON.parse(JSON.stringify(value), (_key, inner: unknown) => {
      if (typeof inner !== 'string') return inner;
      return inner.includes(' ') ? this.maskMessage(inner) : this.#mask(inner.replace(USER_INFO, ''), origin);
    }) as Value;
  }

  #maskTree(element: SnapshotElement, origin: string): SnapshotElement {
    const attrs = Object.entries(element.attrs).map(([name, value]) => [name, this.#mask(value, origin)] as const);
    const children = element.children.map((child) =>
      typeof child === 'string' ? this.#mask(child, origin) : this.#maskTree(child, origin),
    );
    return { ...element, attrs: Object.fromEntries(attrs), children };
  }

  #mask(text: string, origin: string): string {
    const pattern = this.#patterns?.inText;
    if (!pattern || text.search(pattern) < 0) return text;
    for (const [piece] of text.matchAll(URL_PIECE)) {
      // A pair of a query is known by what stands before it.
      const masked = `?${piece}`.replace(pattern, MASK).slice(1);
      if (masked !== piece) this.#originals.set(`${origin} ${masked}`, piece);
    }
    return text.replace(pattern, MASK);
  }

  #compile(): void {
    // A cookie's value is often escaped, and the server repeats what it stands for.
    const secrets = [...new Set([...this.#given, ...this.#learned].flatMap((secret) => [secret, unescape(secret)]))]
      .filter(({ length }) => length >= MIN_LENGTH)
      .sort((a, b) => b.length - a.length);
    if (secrets.length === 0 && !this.#isSignedIn) return;
    const isWord = (secret: string): boolean => WORD.test(secret) || this.#origins.includes(secret);
    const either = (before: string, after: string): RegExp => {
      const sources = secrets.map((secret) =>
        isWord(secret) ? before + spellings(secret) + after : spellings(secret),
      );
      return new RegExp([...(this.#isSignedIn ? [FORGERY_TOKEN] : []), ...sources].join('|'), 'g');
    };
    this.#patterns = {
      inText: either('(?<=[?&;][\\w.-]+=)', '(?![\\w-])'),
      inMessage: either('(?<![\\w/.-])', '(?![\\w-])'),
    };
  }
}

/** A pattern for the secret as it is, and as it is escaped in a URL, in HTML or in JSON. */
function spellings(secret: string): string {
  return secret.replace(/\W/gu, (character) => {
    const bytes = [...Buffer.from(character)].map((byte) => `%(?:25)?${anyCase(byte.toString(16).padStart(2, '0'))}`);
    const literal = character === ' ' ? '[ +]' : escapeRegExp(character);
    return `(?:${bytes.join('')}|&#?\\w{2,6};|\\\\?${literal})`;
  });
}

function anyCase(hex: string): string {
  return hex.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}
