import { describe, expect, test } from 'vitest';
import type { Fault } from '../../src/model/fault.ts';
import { Coverage } from '../../src/publish/coverage.ts';
import { embeddedTarget } from '../../src/publish/embedded/target.ts';
import { gatherEvidence } from '../../src/publish/evidence.ts';
import { type Plan, planChanges } from '../../src/publish/plan/plan.ts';
import type { Target } from '../../src/publish/target.ts';
import { Naming } from '../../src/url/naming.ts';
import { finalized, RULES, readingOf } from '../finalize/finalized.ts';
import { startMeili } from '../support/meili.ts';
import { page } from '../support/pages.ts';
import { prose } from '../support/prose.ts';
import { tempDir } from '../support/temp.ts';
import { connect, openStore, SITE } from './documents.ts';
import { FIRST_LOOK } from './simulation.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const FAULT: Fault = { id: 'api', kind: 'rejected', reason: 'api: HTTP 500' };
const coverage = new Coverage(new Naming({}), RULES, [SITE]);

interface Look {
  /** In place of a page's article, by name. */
  articles?: Record<string, string>;
  comments?: (name: string) => string[];
  isSecondary?: (text: string) => boolean;
  faults?: Fault[];
}

/** Short blocks, which are nine tenths of the page. */
const commentsOn = (name: string): string[] => Array.from({ length: 120 }, (_, n) => `Re ${prose(name + n, 2)}`);
const isComment = (text: string): boolean => text.startsWith('Re ');
const isNever = (): boolean => false;

let runs = 0;

/** Takes four articles with comments through the finalizer and the plan, and applies that unless it is refused. */
async function run(target: Target, look: Look = {}): Promise<Plan> {
  const { articles = {}, comments = commentsOn, isSecondary = isComment, faults } = look;
  const readings = NAMES.map((name) => {
    const blocks = [articles[name] ?? prose(name, 40), ...comments(name)];
    return [`/${name}`, readingOf(page(name, { body: `<p>${blocks.join('</p><p>')}</p>` }), isSecondary)];
  });
  const final = { ...finalized(Object.fromEntries(readings)), faultsOf: () => faults };
  const indexed = await target.list([SITE]);
  const crawled = { final, linksOf: () => [], sitemaps: new Map() };
  const { evidence, keys } = await gatherEvidence(crawled, coverage, indexed, new AbortController().signal);
  const plan = planChanges({ ...FIRST_LOOK, indexed, evidence, run: String(++runs) });
  if (!plan.refusal) await target.apply(plan, (id) => final.documentOf(keys.get(id)!), new AbortController().signal);
  return plan;
}

const heldIn = ({ held }: Plan): string[] => held.map(({ url, cause }) => `${url.slice(SITE.length)} ${cause}`);
const embedded = async (): Promise<Target> => embeddedTarget(openStore(tempDir()));
const meilisearch = async (): Promise<Target> => connect(await startMeili());
const edited = (words: string): Look['articles'] =>
  Object.fromEntries(NAMES.map((name) => [name, `${prose(name, 40)} ${words}`]));

function expectAllWritten(plan: Plan): void {
  expect(plan).toMatchObject({ held: [], refusal: undefined, problem: undefined });
  expect(plan.report.changed).toHaveLength(NAMES.length);
}

describe.each([embedded, meilisearch].map((open) => ({ name: open.name, open })))('$name', ({ open }) => {
  test('text that moves between the fields is no loss, even beside an edit and a new fault', async () => {
    const target = await open();
    await run(target, { isSecondary: isNever });
    expectAllWritten(await run(target, { articles: edited('one'), faults: [FAULT] }));
    expect(await run(target, { articles: edited('one'), faults: [FAULT] })).toMatchObject({ states: new Map() });

    const swapped = (text: string): boolean => !isComment(text);
    expectAllWritten(await run(target, { articles: edited('one two'), isSecondary: swapped }));
    expectAllWritten(await run(target, { articles: edited('one two three') }));
    expectAllWritten(await run(target, { articles: edited('one two three'), isSecondary: isNever }));
  });

  test('an article that goes while its comments stay is held once', async () => {
    const target = await open();
    await run(target);
    const plan = await run(target, { articles: { a: '' } });
    expect(plan.held).toMatchObject([{ cause: 'text-lost', detail: '1 of 281 characters are left' }]);
    expect((await run(target, { articles: { a: '' } })).report.changed).toEqual([`${SITE}/a`]);
  });
});

test('documents without a state, as those of format 1, lose nothing when most of their content moves', async () => {
  const store = openStore(tempDir());
  await run(embeddedTarget(store), { isSecondary: isNever });
  store.db.exec('DELETE FROM crawl_states');
  expectAllWritten(await run(embeddedTarget(store), { articles: edited('more'), faults: [FAULT] }));
});

test.for<[string, Look, string[]]>([
  ['a rewritten article', { articles: { a: prose('other', 40) } }, []],
  ['other comments', { comments: (name) => commentsOn(`new ${name}`) }, []],
  ['comments that pass for the lost article', { articles: { a: '' }, isSecondary: isNever }, ['/a text-lost']],
  ['comments that go', { comments: (name) => (name === 'a' ? [] : commentsOn(name)) }, ['/a text-lost']],
  [
    'a lost article beside more comments and a fault',
    { articles: { a: '' }, comments: (name) => [...commentsOn(name), ...commentsOn('more')], faults: [FAULT] },
    ['/a failed-request'],
  ],
  [
    'a notice above the comments',
    { articles: { a: prose('notice', 40), b: prose('notice', 40) } },
    ['/a notice', '/b notice'],
  ],
])('the holds on %s', async ([, look, held]) => {
  const target = await embedded();
  await run(target);
  expect(heldIn(await run(target, look))).toEqual(held);
});

test('a site that loses all its articles is refused, although the comments are most of its text', async () => {
  const target = await embedded();
  const look = { articles: Object.fromEntries(NAMES.map((name) => [name, ''])) };
  await run(target);
  expect((await run(target, look)).problem).toContain('4 of the 4 pages');
  expect((await run(target, look)).refusal).toContain('4 of the 4 pages');
});
