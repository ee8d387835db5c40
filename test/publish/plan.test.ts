import { describe, expect, test } from 'vitest';
import type { Evidence } from '../../src/model/evidence.ts';
import { type HeldPage, type PlanInput, planChanges } from '../../src/publish/plan.ts';

function page(id: string, fields: Partial<HeldPage> = {}): HeldPage {
  return { id, site: 'site', url: `/${id}`, hash: id, textHash: id, textLength: 100, recordIds: [id], ...fields };
}

const read = (id: string, fields?: Partial<HeldPage>): Evidence => ({
  kind: 'read',
  document: page(id, fields),
  partial: false,
});
const partial = (id: string, fields?: Partial<HeldPage>): Evidence => ({
  kind: 'read',
  document: page(id, fields),
  partial: true,
});
const duplicate = (of: string): Evidence => ({ kind: 'duplicate', of });
const moved = (to: string): Evidence => ({ kind: 'redirect', to, permanent: true });
const diverted = (to: string): Evidence => ({ kind: 'redirect', to, permanent: false });
const absent: Evidence = { kind: 'absent', reason: 'HTTP 404' };
const unread: Evidence = { kind: 'unread', reason: 'HTTP 503' };
const outside: Evidence = { kind: 'outside' };

type Options = Partial<Pick<PlanInput, 'complete' | 'forcePrune'>> & { links?: Record<string, string[]> };

function plan(
  held: (string | HeldPage)[],
  evidence: Record<string, Evidence>,
  { links = {}, ...options }: Options = {},
) {
  const result = planChanges({
    held: held.map((entry) => (typeof entry === 'string' ? page(entry) : entry)),
    evidence: new Map(Object.entries(evidence)),
    complete: true,
    forcePrune: false,
    linksOf: (id) => links[id],
    ...options,
  });
  const ids = (pages: HeldPage[]): string[] => pages.map(({ id }) => id).sort();
  return { ...result, remove: ids(result.remove), withheld: ids(result.withheld), kept: [...result.keptIds].sort() };
}

describe('a page that was seen', () => {
  test('is written only if it is new or has changed, and the report says which', () => {
    const { write, report } = plan(['same', 'edited', 'gone', 'down'], {
      same: read('same'),
      edited: read('edited', { hash: 'other' }),
      fresh: read('fresh'),
      gone: absent,
      down: unread,
    });
    expect(write).toEqual(['edited', 'fresh']);
    expect(report).toEqual({
      added: ['/fresh'],
      changed: ['/edited'],
      unchanged: 1,
      removed: [{ url: '/gone', reason: 'HTTP 404' }],
      kept: [{ url: '/down', reason: 'HTTP 503' }],
    });
  });

  test('is neither touched nor reported when it is outside the scope', () => {
    expect(plan(['a'], { a: outside })).toMatchObject({ remove: [], kept: ['a'], report: { kept: [] } });
  });

  test.each([
    [49, []],
    [50, ['a']],
  ])('with a failed request and %i%% of its text writes %j', (textLength, write) => {
    expect(plan(['a'], { a: partial('a', { hash: 'new', textLength }) }).write).toEqual(write);
  });

  test('may shrink at will when nothing failed', () => {
    expect(plan(['a'], { a: read('a', { hash: 'new', textLength: 1 }) }).write).toEqual(['a']);
  });
});

test.each<[string, 'removed' | 'kept', Record<string, Evidence>]>([
  ['a duplicate of a good reading', 'removed', { a: duplicate('b'), b: read('b') }],
  ['a duplicate of a page that lost its text', 'kept', { a: duplicate('b'), b: partial('b', { textLength: 1 }) }],
  ['a redirect to a good reading', 'removed', { a: diverted('b'), b: read('b') }],
  ['a redirect to a duplicate of one', 'removed', { a: moved('c'), c: duplicate('b'), b: read('b') }],
  ['a redirect to a 404', 'removed', { a: diverted('b'), b: absent }],
  ['a redirect to a failure', 'kept', { a: moved('b'), b: unread }],
  ['a redirect to a page that was never reached', 'kept', { a: moved('b') }],
  ['a redirect to itself', 'kept', { a: moved('a') }],
  ['a permanent redirect out of the scope', 'removed', { a: moved('b'), b: outside }],
  ['a temporary redirect out of the scope', 'kept', { a: diverted('b'), b: outside }],
])('%s is %s', (_, fate, evidence) => {
  expect(plan(['a', 'b', 'z'], evidence).remove.includes('a') ? 'removed' : 'kept').toBe(fate);
});

describe('a page that was not seen', () => {
  test('is removed after a complete crawl', () => {
    expect(plan(['home', 'old'], { home: read('home') }).remove).toEqual(['old']);
  });

  test('is kept after an incomplete one, even with forcePrune', () => {
    const result = plan(['home', 'old'], { home: read('home') }, { complete: false, forcePrune: true });
    expect(result).toMatchObject({ remove: [], kept: ['old'], withheld: [] });
  });

  test.each([unread, partial('hub'), diverted('nowhere')])('is withheld if a failed page led to it (%j)', (hub) => {
    const links = { old: [], hub: ['list', 'home', 'file'], list: ['leaf'], leaf: ['hub'], home: ['old'] };
    const result = plan(['home', 'hub', 'leaf', 'old'], { home: read('home'), hub }, { links });
    expect(result).toMatchObject({ withheld: ['leaf'], remove: ['old'] });
  });

  test.each([unread, partial('hub')])('is withheld if the links of a failed page are unknown (%j)', (hub) => {
    expect(plan(['home', 'old'], { home: read('home'), hub })).toMatchObject({ withheld: ['old'], remove: [] });
  });

  test('is withheld if the way from a failed page leads through a document with unknown links', () => {
    expect(plan(['leaf', 'old'], { hub: unread }, { links: { hub: ['leaf'] } }).withheld).toEqual(['leaf', 'old']);
  });

  test('is not withheld by a short link to another site', () => {
    expect(plan(['old'], { chat: diverted('away'), away: outside }).remove).toEqual(['old']);
  });
});

describe('pages that used to differ and now read alike', () => {
  const maintenance = { a: read('a', { hash: 'new' }), b: duplicate('a'), c: diverted('b'), z: read('z') };

  test('are all kept, with what lies behind them', () => {
    const result = plan(['a', 'b', 'c', 'd', 'z'], maintenance, { links: { a: [], b: ['d'], c: [], d: [] } });
    expect(result).toMatchObject({ write: [], remove: [], kept: ['a', 'b', 'c', 'd'], withheld: ['d'] });
    expect(result.report.kept[0]?.reason).toContain('--force-prune');
  });

  test('are merged with forcePrune', () => {
    expect(plan(['a', 'b', 'c', 'z'], maintenance, { forcePrune: true })).toMatchObject({
      write: ['a'],
      remove: ['b', 'c'],
    });
  });

  test('are merged if they are only two, unless the site holds no others', () => {
    const evidence = { a: read('a'), b: duplicate('a'), z: read('z') };
    expect(plan(['a', 'b', 'z'], evidence).remove).toEqual(['b']);
    expect(plan(['a', 'b', page('z', { site: 'other' })], evidence).remove).toEqual([]);
  });

  test.each([read('notice'), absent])('are kept when they divert to one notice (%j)', (notice) => {
    const evidence = { notice, a: diverted('notice'), b: diverted('notice'), c: diverted('notice') };
    expect(plan(['a', 'b', 'c'], evidence)).toMatchObject({ write: [], remove: [] });
  });

  test('are removed when they have moved for good', () => {
    const evidence = { home: read('home'), all: read('all'), a: moved('all'), b: moved('all'), c: moved('all') };
    expect(plan(['home', 'a', 'b', 'c'], evidence)).toMatchObject({ write: ['all'], remove: ['a', 'b', 'c'] });
  });

  test('are kept when they have moved for good and were the whole site', () => {
    const evidence = { all: read('all'), a: moved('all'), b: moved('all'), c: moved('all') };
    expect(plan(['a', 'b', 'c'], evidence)).toMatchObject({ write: [], remove: [] });
  });
});

describe('the guard against mass removal', () => {
  const pages = (count: number, site: string): HeldPage[] =>
    Array.from({ length: count }, (_, n) => page(`${site}${n}`, { site }));
  const readingsOf = (held: HeldPage[]) => Object.fromEntries(held.map((entry) => [entry.id, read(entry.id, entry)]));

  test.each([
    [10, 10, false],
    [11, 55, false],
    [11, 54, true],
  ])('removing %i of %i pages is refused: %s', (removed, total, refused) => {
    const held = pages(total, 'a');
    expect(plan(held, readingsOf(held.slice(removed))).refusal !== undefined).toBe(refused);
  });

  test('judges each site alone, and yields to forcePrune', () => {
    const large = pages(200, 'large');
    const held = [...large, ...pages(12, 'small')];
    expect(plan(held, readingsOf(large)).refusal).toMatch(/12 of the 12 pages of small.*--force-prune/);
    expect(plan(held, readingsOf(large), { forcePrune: true }).refusal).toBeUndefined();
  });
});
