import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CRAWL_FLAG_GROUPS } from '../../src/cli/crawl.ts';
import { manifestJsonSchema } from '../../src/job/manifest/json-schema.ts';
import { allKeys } from '../../src/job/manifest/outline.ts';
import type { Config } from '../../src/job/manifest/schema.ts';
import { settingsOf } from '../../src/job/manifest/settings.ts';
import { crawlSchema } from '../../src/job/options.ts';

const read = (file: string): string => readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');
const shipped = JSON.parse(read('manifest.schema.json')) as object;
const examples = readdirSync(new URL('../../examples', import.meta.url)).filter((name) => name.endsWith('.yml'));

test('the shipped JSON Schema is current; "npm run schema" writes it', () => {
  expect(shipped).toEqual(manifestJsonSchema());
});

test('it accepts the examples and refuses a mistake', () => {
  const validate = new Ajv({ validateFormats: false }).compile(shipped);
  expect(examples).not.toEqual([]);
  expect(examples.filter((name) => !validate(parse(read(`examples/${name}`))))).toEqual([]);
  expect(validate({ name: 'x', config: { ranker: { kind: 'bredth' } } })).toBe(false);
  expect(validate({ name: 'x', config: { fetcher: { max_retries: 'two' } } })).toBe(false);
});

test('every flag of the crawl and every option of the library has a place in the manifest', () => {
  const part = (kind: string): object => ({ kind, params: { value: 1, allow: [], deny: [], visit_all: [] } });
  const config: Record<string, object | string> = {
    scope: 'seed',
    ranker: { kind: 'depth' },
    stopping_criteria: ['max_urls', 'max_depth', 'max_age', 'max_failures', 'max_empty_evaluations'].map(part),
    filters: ['regex_patterns', 'budget', 'robots_txt'].map(part),
    mutators: [part('sanitize')],
  };
  const sections: Record<string, Record<string, unknown>> = {};
  for (const [, section = '', key] of allKeys()) {
    if (key !== undefined) (sections[section] ??= {})[key] = key === 'client' ? { kind: 'auto' } : true;
  }
  const placed = settingsOf({ ...sections, ...config } as Config, { folder: '.' }).map(({ option }) => option);

  const flags = Object.values(CRAWL_FLAG_GROUPS).flatMap((group) => group.map((flag) => flag.attributeName()));
  // The first three are the kinds of `seeds`. The last is needed to read a manifest at all.
  const elsewhere = ['seeds', 'sitemapSeeds', 'seedFiles', 'envFile'];
  expect(new Set([...placed, ...elsewhere])).toEqual(new Set([...flags, ...Object.keys(crawlSchema.shape)]));
});

test('docs/manifest.md names every key outside the pipelines', () => {
  const words = new Set(read('docs/manifest.md').match(/\w+/g));
  const keys = allKeys().filter((path) => !path.slice(0, -1).some((key) => /^(pipelines|storage_state)$/.test(key)));
  expect(keys.map((path) => path.at(-1) ?? '').filter((key) => key !== '$schema' && !words.has(key))).toEqual([]);
});
