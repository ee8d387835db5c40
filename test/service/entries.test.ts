import { expect, onTestFinished, test } from 'vitest';
import { SERVICE_LIMITS } from '../../src/service/limits.ts';
import { createLog } from '../../src/service/log.ts';
import { RunTracker } from '../../src/service/run-tracker.ts';
import type { Entry } from '../../src/service/schemas.ts';
import { ServiceStore } from '../../src/service/store/service-store.ts';

test('a run keeps its newest logs and pages, each up to its own limit', () => {
  const store = new ServiceStore(':memory:');
  onTestFinished(() => store.close());
  store.jobs.put('job-1', { manifest: { name: 'docs', config: {} }, vault: {}, sites: [] });
  const tracker = new RunTracker(store, createLog('silent'));
  const { id } = tracker.open('job-1', null);

  const many = (count: number, entry: (text: string) => Entry) =>
    Array.from({ length: count }, (_, at) => entry(`${at}`));
  const logs = many(SERVICE_LIMITS.logsPerRun + 3, (message) => ({
    kind: 'log',
    data: { time: '', level: 'info', message },
  }));
  const pages = many(SERVICE_LIMITS.pagesPerRun + 5, (url) => ({ kind: 'page', data: { url, outcome: 'indexed' } }));
  tracker.record(id, { entries: [...logs, ...pages] });
  expect(store.entries.logs(id, { limit: 1 }).items).toMatchObject([{ message: '3' }]);
  expect(store.entries.pages(id, undefined, { limit: 1 }).items).toMatchObject([{ url: '5' }]);
});
