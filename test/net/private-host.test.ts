import { expect, it } from 'vitest';
import { isPrivateHost, type Lookup } from '../../src/net/private-host.ts';

const ADDRESSES: Record<string, string[]> = {
  'intranet.test': ['10.0.0.5', 'fd00::5'],
  'mixed.test': ['10.0.0.5', '203.0.113.5'],
};

const lookup: Lookup = async (name) =>
  ADDRESSES[name]?.map((address) => ({ address })) ?? Promise.reject(new Error(name));

it.each([
  '127.0.0.2',
  '172.31.0.1',
  '[::1]',
  '[fe80::1]',
  '[::ffff:a00:1]',
  'localhost.',
  'a.localhost',
  'intranet.test',
])('takes %s for private', async (host) => {
  expect(await isPrivateHost(host, lookup)).toBe(true);
});

it.each(['203.0.113.5', '[2001:db8::1]', 'localhost.test', 'mixed.test'])('takes %s for public', async (host) => {
  expect(await isPrivateHost(host, lookup)).toBe(false);
});
