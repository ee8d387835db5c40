import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { crawl } from '../../src/index.ts';
import { type StoredDocument, startMeili } from '../support/meili.ts';
import { page } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { DOCS, serveSample } from './sample.ts';

test.for([
  ['pages-1', 'id'],
  ['pages-2', 'id'],
  ['docsearch-1', 'objectID'],
  ['docsearch-2', 'objectID'],
])('the records of %s are taken over as they are, and guarded from the first run on', async ([sample, key]) => {
  const released = JSON.parse(
    readFileSync(new URL(`records/${sample}.json`, import.meta.url), 'utf8'),
  ) as StoredDocument[];
  const [meili, { proxy, options }] = [await startMeili(), await serveSample()];
  await meili.call('POST', `/indexes/pages/documents?primaryKey=${key}`, released);
  const run = () => crawl({ ...options, seeds: [DOCS], dataDir: tempDir(), meiliUrl: meili.url, meiliKey: meili.key });

  const guide = proxy.routes[`${DOCS}/guide`]!;
  proxy.routes[`${DOCS}/guide`] = page('Guide', { body: '<script>fetch("/text")</script>' });
  expect((await run()).holds).toMatchObject([{ cause: 'failed-request', pages: [{ url: `${DOCS}/guide` }] }]);
  proxy.routes[`${DOCS}/guide`] = guide;
  expect((await run()).targets[0]).toMatchObject({ added: [], removed: [], kept: [] });

  const now = await meili.documents();
  const textsOf = (records: StoredDocument[]) => Object.fromEntries(records.map(({ id, content }) => [id, content]));
  expect(textsOf(now)).toEqual(textsOf(released));
  expect(now.filter(({ crawlState }) => crawlState)).toHaveLength(3);
});
