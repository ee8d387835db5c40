import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Evidence } from '../../src/model/evidence.ts';
import { type HeldPage, type Plan, type PlanInput, planChanges } from '../../src/publish/plan.ts';

const IDS = ['0', '1', '2', '3', '4', '5', '6', '7'];
const RUNS = { seed: 1, numRuns: 2000 };

const anyId = fc.constantFrom(...IDS);
const forEachPage = <T>(value: fc.Arbitrary<T>): fc.Arbitrary<T[]> =>
  fc.array(value, { minLength: IDS.length, maxLength: IDS.length });

function page(id: string, text: string, textLength = 100): HeldPage {
  return {
    id,
    site: 'site',
    url: `/${id}`,
    hash: `${text}:${textLength}`,
    textHash: text,
    textLength,
    recordIds: [id],
  };
}

function reachable(linksOf: (id: string) => readonly string[], cap = Infinity): string[] {
  const reached = new Set(['0']);
  for (const id of reached) for (const link of linksOf(id)) if (reached.size < cap) reached.add(link);
  return [...reached];
}

/** A site that was published once. Since then it has lost links and pages, and now some of its pages fail. */
const secondCrawl = fc
  .record({
    pages: forEachPage(
      fc.record({
        links: fc.array(fc.record({ to: anyId, isDropped: fc.constantFrom(false, false, true) }), { maxLength: 4 }),
        state: fc.constantFrom('well', 'well', 'edited', 'gone', 'down', 'partial', 'signed-out'),
      }),
    ),
    cap: fc.constantFrom(Infinity, Infinity, 3),
    hasGraph: fc.boolean(),
    forcePrune: fc.boolean(),
  })
  .map(({ pages, cap, hasGraph, forcePrune }) => {
    const at = (id: string) => pages[Number(id)]!;
    const linksBefore = (id: string): string[] => at(id).links.map(({ to }) => to);
    const linksNow = (id: string): string[] =>
      at(id).state === 'gone' ? [] : at(id).links.flatMap(({ to, isDropped }) => (isDropped ? [] : to));
    const isHealthy = (id: string): boolean => at(id).state === 'well' || at(id).state === 'edited';
    const evidenceOf = (id: string): Evidence =>
      (
        ({
          well: { kind: 'read', document: page(id, id), partial: false },
          edited: { kind: 'read', document: page(id, `new ${id}`), partial: false },
          gone: { kind: 'absent', reason: 'HTTP 404' },
          down: { kind: 'unread', reason: 'HTTP 503' },
          partial: { kind: 'read', document: page(id, `half ${id}`, 60), partial: true },
          'signed-out': { kind: 'redirect', to: 'sso', permanent: false },
        }) as const
      )[at(id).state];

    const seen = reachable((id) => (isHealthy(id) ? linksNow(id) : []), cap);
    const input: PlanInput = {
      held: reachable(linksBefore).map((id) => page(id, id)),
      evidence: new Map(seen.map((id) => [id, evidenceOf(id)] as const)).set('sso', { kind: 'outside' }),
      complete: seen.length < cap,
      linksOf: hasGraph ? linksBefore : () => undefined,
      forcePrune,
    };
    const alive = reachable(linksNow).filter((id) => at(id).state !== 'gone');
    return { input, alive, isFlawless: input.complete && seen.every((id) => isHealthy(id) || at(id).state === 'gone') };
  });

/** Any evidence at all about any index, whether or not a site could give it. */
const anyRun = fc
  .record({
    held: forEachPage(fc.option(anyId)),
    found: forEachPage(
      fc.option(
        fc.oneof(
          fc.record({ text: anyId, length: fc.constantFrom(10, 100), partial: fc.boolean() }),
          fc.record({ kind: fc.constant('duplicate'), of: anyId }),
          fc.record({ kind: fc.constant('redirect'), to: anyId, permanent: fc.boolean() }),
          fc.record({ kind: fc.constantFrom('absent', 'unread', 'outside'), reason: fc.constant('') }),
        ),
      ),
    ),
    links: forEachPage(fc.option(fc.array(anyId, { maxLength: 3 }), { nil: undefined })),
    complete: fc.boolean(),
    forcePrune: fc.boolean(),
  })
  .map(({ held, found, links, ...flags }): PlanInput => {
    const evidence = new Map<string, Evidence>([['steady', { kind: 'outside' }]]);
    for (const [n, entry] of found.entries()) {
      const id = String(n);
      if (entry && 'kind' in entry) evidence.set(id, entry);
      else if (entry)
        evidence.set(id, { kind: 'read', document: page(id, entry.text, entry.length), partial: entry.partial });
    }
    // The steady page keeps the site from being one of only two texts, which a newly added page would end.
    const pages = [page('steady', 'steady'), ...held.flatMap((text, n) => (text ? page(String(n), text) : []))];
    return { ...flags, held: pages, evidence, linksOf: (id) => links[Number(id)] };
  });

function applied({ held, evidence }: PlanInput, plan: Plan): HeldPage[] {
  const written = plan.write.flatMap((id) => {
    const found = evidence.get(id);
    return found?.kind === 'read' ? { ...found.document, recordIds: [id] } : [];
  });
  return [...held.filter((entry) => !plan.remove.includes(entry) && !plan.replace.includes(entry)), ...written];
}

test('no page that is still reachable and indexable is ever removed', () => {
  fc.assert(
    fc.property(secondCrawl, ({ input, alive }) => {
      expect(planChanges(input).remove.filter(({ id }) => alive.includes(id))).toEqual([]);
    }),
    RUNS,
  );
});

test('a complete crawl without failures leaves exactly the pages of the site', () => {
  fc.assert(
    fc.property(
      secondCrawl.filter(({ isFlawless }) => isFlawless),
      ({ input, alive }) => {
        expect(new Set(applied(input, planChanges(input)).map(({ id }) => id))).toEqual(new Set(alive));
      },
    ),
    RUNS,
  );
});

test('planning again after applying changes nothing', () => {
  fc.assert(
    fc.property(anyRun, (input) => {
      const again = planChanges({ ...input, held: applied(input, planChanges(input)) });
      expect([again.write, again.remove]).toEqual([[], []]);
    }),
    RUNS,
  );
});

test('every held page has exactly one fate, and only readings are written', () => {
  fc.assert(
    fc.property(anyRun, (input) => {
      const { write, replace, remove, keptIds, report } = planChanges(input);
      const settled = [...replace, ...remove].map(({ id }) => id).concat([...keptIds]);
      expect(new Set(settled).size).toBe(settled.length);
      expect(settled.length + report.unchanged).toBe(input.held.length);
      expect(write.filter((id) => input.evidence.get(id)?.kind !== 'read')).toEqual([]);
    }),
    RUNS,
  );
});

test('a duplicate leaves only when the index holds the reading that stands in for it', () => {
  fc.assert(
    fc.property(anyRun, (input) => {
      const plan = planChanges(input);
      const readings = applied(input, plan).flatMap(({ id }) => (plan.keptIds.has(id) ? [] : id));
      const standIns = plan.remove.flatMap(({ id }) => {
        const found = input.evidence.get(id);
        return found?.kind === 'duplicate' ? found.of : [];
      });
      expect(readings).toEqual(expect.arrayContaining(standIns));
    }),
    RUNS,
  );
});
