import { expect, test } from 'vitest';
import { couldWrite } from '../../src/auth/guard/write.ts';
import { IgnoredRequests } from '../../src/visit/browser/ignored-requests.ts';
import { createBlocklist } from '../../src/visit/browser/telemetry.ts';

const SITE = 'https://site.test';
const TRACKER = 'https://www.google-analytics.com/analytics.js';

test('known trackers are blocked by their host, not by a name in the address', () => {
  const list = createBlocklist({ blockTelemetry: true, block: ['/chat/*.js'] }, SITE);
  const blocked = [TRACKER, 'https://o1.ingest.sentry.io/x', `${SITE}/chat/widget.js`];
  const sent = [`${SITE}/docs/sentry.io.json`, 'https://notsentry.io/x', `${SITE}/api/analytics`];
  expect([...blocked, ...sent].filter((url) => list.blocks(url))).toEqual(blocked);
});

test("trackers pass when blocking is off, and on a tracker's own site", () => {
  expect(createBlocklist({ blockTelemetry: false, block: [] }, SITE).blocks(TRACKER)).toBe(false);
  const own = createBlocklist({ blockTelemetry: true, block: [] }, 'https://docs.sentry.io');
  expect(own.blocks('https://docs.sentry.io/app.js')).toBe(false);
});

test.for([
  ['GET', '/api/items', undefined, false],
  ['GET', '/logout', undefined, true],
  ['DELETE', '/api/items', undefined, true],
  ['POST', '/api/items', '{}', true],
  ['POST', '/graphql', '{"query":"query { items }"}', false],
  ['POST', '/graphql', '[{"query":"{ items }"},{"query":"mutation { drop }"}]', true],
] as const)('%s %s with %s could write: %s', ([method, path, postData, writes]) => {
  expect(couldWrite({ method, url: SITE + path, postData }, {})).toBe(writes);
});

test('a site remembers the shape of a request once two of that shape were waited for in vain', () => {
  const ignored = new IgnoredRequests();
  ignored.addBackground([`GET ${SITE}/wait?since=1`, `GET ${SITE}/wait?since=1`, `GET ${SITE}/wait?for=1`]);
  expect(ignored.background).not.toContain(`GET ${SITE}/wait?since=*`);

  ignored.addBackground([`GET ${SITE}/wait?since=2`]);
  expect(ignored.background).toContain(`GET ${SITE}/wait?since=*`);
});
