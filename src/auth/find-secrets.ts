import type { Access } from '../model/job.ts';
import { parseJson } from '../model/parse-json.ts';
import { isSecretHeader } from '../model/secret-names.ts';
import type { Session } from '../model/session.ts';

const SECRET_COOKIE = /sess|sid|auth|token|jwt|secret|key|login|remember|[cx]srf|nonce/i;
const SECRET_ITEM = /token|jwt|[cx]srf|secret|passw|api_?key|credential|^(?:auth|session(?:_?id)?|sid)$/i;
const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;
/** From this length on, a cookie that the user passed by hand is no mere preference. */
const OPAQUE_LENGTH = 12;

/** Each header's value, and the parts of it that a site may repeat by themselves. */
export function secretsOfHeaders(credentials: Access['credentials']): string[] {
  return Object.values(credentials)
    .flatMap((headers) => Object.entries(headers))
    .filter(([name]) => isSecretHeader(name))
    .flatMap(([name, value]) => [value, ...partsOf(name, value)]);
}

/** A session also holds preferences and the ids in the site's addresses, so only what signs its owner in counts. */
export function secretsOfSession({ cookies, origins }: Session): string[] {
  const items = origins.flatMap(({ localStorage, sessionStorage = [] }) => [...localStorage, ...sessionStorage]);
  return [
    ...cookies.flatMap(({ name, value, httpOnly }) => (httpOnly || SECRET_COOKIE.test(name) ? value : [])),
    ...items.flatMap(({ name, value }) => secretsOfItem(name, parsed(value))),
  ];
}

function partsOf(name: string, value: string): string[] {
  if (name === 'cookie') {
    return [...value.matchAll(/([^=;]+)=([^;]+)/g)].flatMap(([, key = '', part = '']) =>
      SECRET_COOKIE.test(key) || part.length >= OPAQUE_LENGTH ? part : [],
    );
  }
  const [, scheme, token] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (token === undefined) return [];
  if (scheme?.toLowerCase() !== 'basic') return [token];
  const pair = Buffer.from(token, 'base64').toString();
  // Some services take a key for the user's name, and no password.
  return [token.replace(/=+$/, ''), pair.slice(pair.indexOf(':') + 1) || pair.slice(0, -1)];
}

function secretsOfItem(name: string, value: unknown): string[] {
  if (typeof value === 'string') return SECRET_ITEM.test(name) || JWT.test(value) ? [value] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => secretsOfItem(key, inner));
}

function parsed(value: string): unknown {
  return /^["[{]/.test(value) ? (parseJson(value) ?? value) : value;
}
