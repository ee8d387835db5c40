import { onTestFinished } from 'vitest';
import { type PageDocument, textLengthOf } from '../../src/model/document.ts';
import type { Evidence } from '../../src/model/evidence.ts';
import type { MeiliDestination } from '../../src/model/job.ts';
import type { SearchHints } from '../../src/model/search-hints.ts';
import { connectMeili } from '../../src/publish/meili/target.ts';
import { type Plan, planChanges } from '../../src/publish/plan/plan.ts';
import type { Target } from '../../src/publish/target.ts';
import { openPublishedStore, type PublishedStore } from '../../src/store/published-store.ts';
import { documentAt, SITE } from '../support/documents.ts';
import { FIRST_LOOK } from './simulation.ts';

export { documentAt, SITE };

function evidenceOf({ id, site, url, hash, textHash, title, content, secondary }: PageDocument): Evidence {
  const summary = { id, site, url, hash, textHash, textLength: textLengthOf({ content, secondary }) };
  return {
    kind: 'read',
    readAt: 1,
    content: { ...summary, title, links: 0, text: () => [content, secondary].join('\n') },
  };
}

/** Publishes a complete crawl that found exactly these documents. */
export async function publish(
  target: Target,
  documents: PageDocument[],
  {
    sites = [SITE],
    signal = new AbortController().signal,
    alongside = (): void => {},
    hints = {} as Record<string, SearchHints>,
  } = {},
): Promise<Plan> {
  const byId = new Map(documents.map((document) => [document.id, document]));
  const evidence = new Map(documents.map((document) => [document.id, evidenceOf(document)]));
  const plan = planChanges({ ...FIRST_LOOK, indexed: await target.list(sites), evidence, forcePrune: true });
  await target.apply(plan, (id) => byId.get(id)!, signal, {
    alongside: { afterDocument() {}, afterAll: async () => alongside() },
    hints: {
      byId: new Map(documents.map(({ id, url }) => [id, hints[url.replace(SITE, '')] ?? {}])),
      isPartial: false,
    },
  });
  return plan;
}

export function openStore(dataDir: string): PublishedStore {
  const store = openPublishedStore(dataDir);
  onTestFinished(() => store.close());
  return store;
}

export function destinationOf({ url, key }: { url: string; key?: string }, optional = false): MeiliDestination {
  return { url, key, index: 'pages', optional };
}

export function connect(
  server: { url: string; key?: string },
  { dryRun = false, optional = false, warn = (_message: string): void => {} } = {},
): Promise<Target> {
  return connectMeili(destinationOf(server, optional), { dryRun, signal: new AbortController().signal }, warn);
}

/** Short sentences, which use up a Meilisearch field's positions fastest. */
export function sentences(count: number): string {
  return Array.from({ length: count }, (_, number) => `Line ${number % 100}. Yes. No.`).join('\n');
}
