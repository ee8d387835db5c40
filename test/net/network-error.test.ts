import { expect, it } from 'vitest';
import { describeNetworkError } from '../../src/net/network-error.ts';

const unknownHost = Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' });

it.each([
  ['net::ERR_CONNECTION_REFUSED', 'connection refused'],
  [
    'net::ERR_CERT_AUTHORITY_INVALID',
    'certificate not trusted (--insecure accepts it, and NODE_EXTRA_CA_CERTS names a private CA)',
  ],
  [new Error('page.goto: net::ERR_NEW_KIND at https://site.test/?token=1'), 'net::ERR_NEW_KIND'],
  [new Error('wrapped', { cause: new AggregateError([unknownHost]) }), 'host not found'],
  [new Error('something else\n  with details'), 'something else'],
])('describes %s', (error, phrase) => {
  expect(describeNetworkError(error)).toBe(phrase);
});
