import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RunEnding } from '../model/crawl-map.ts';
import type { PageRecord } from '../model/page-record.ts';
import { afterOrigin, originOf } from '../model/url-parts.ts';
import { isListed, LinkGraph } from './link-graph.ts';
import { unpack } from './packed.ts';
import { peek, type Select } from './peek.ts';
import { type Fact, HEARTBEAT_MS, RUN_MIGRATIONS, runFile } from './run-store.ts';

/** Publishing a large site can hold up the heartbeat for a while. */
const SILENT_FOR_MS = 15 * HEARTBEAT_MS;

export interface StoredRun {
  name: string;
  /** Tells this run from an earlier one of the same seeds, which had the same file. */
  startedAt: string;
  firstUrl: string;
  /** The sites of its seeds. */
  sites: string[];
  isRunning: boolean;
  endedAs?: RunEnding['status'];
}

/** The runs that are under way or were left unfinished. The latest comes first. */
export function storedRuns(dataDir: string): StoredRun[] {
  const folder = join(dataDir, 'runs');
  const names = existsSync(folder) ? readdirSync(folder).flatMap((file) => /^(.+)\.db$/.exec(file)?.[1] ?? []) : [];
  return names
    .flatMap((name) => peekRun(dataDir, name, (select) => describe(name, select)) ?? [])
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
}

export function runEnding(dataDir: string, name: string): RunEnding | undefined {
  const json = peekRun(
    dataDir,
    name,
    (select) => select<[string]>('value', "FROM facts WHERE name = 'ending'")[0]?.[0],
  );
  return json ? (JSON.parse(json) as RunEnding) : undefined;
}

/** Follows a run of another process. Each call of `catchUp` reads only what has been saved since the last. */
export class RunGraph {
  readonly graph: LinkGraph = new LinkGraph();
  readonly #dataDir: string;
  readonly #run: StoredRun;
  readonly #read = new Set<string>();
  #revision = 0;

  constructor(dataDir: string, run: StoredRun) {
    this.#dataDir = dataDir;
    this.#run = run;
  }

  /** Says whether anything has changed. */
  catchUp(): boolean {
    const saved = this.#savedSince().map(([revision, record, links]) => {
      this.#revision = Math.max(this.#revision, revision);
      const page = JSON.parse(record) as PageRecord;
      if (page.text) this.#read.add(page.key);
      return { page, links };
    });
    const put = saved.map(({ page, links }) => ({ id: this.#put(page), page, links }));
    for (const { id, page, links } of put) {
      const keys = links && page.outcome ? (unpack(links) as string[]) : [];
      this.graph.link(
        id,
        keys.map((key) => (this.graph.has(key) ? key : onOriginOf(page.key, key))),
      );
    }
    return saved.length > 0;
  }

  #savedSince(): [revision: number, record: string, links: Uint8Array | null][] {
    const { name, startedAt } = this.#run;
    const read = (select: Select): [number, string, Uint8Array | null][] =>
      describe(name, select)?.startedAt === startedAt
        ? select(
            'revision, record, links',
            'FROM records LEFT JOIN contents USING (key) WHERE revision > argument()',
            this.#revision,
          )
        : [];
    return peekRun(this.#dataDir, name, read) ?? [];
  }

  #put(page: PageRecord): number {
    const { key, url, outcome, path, foundOn, depth, redirect } = page;
    return this.graph.put({
      site: '',
      key,
      url,
      outcome,
      path,
      foundOn,
      isSeed: depth === 0,
      // Until the crawl ends, it is an orphan only so far; one that waits is not even that.
      isListed: outcome !== undefined && isListed(page, (from) => this.#read.has(from)),
      target: redirect?.to,
    });
  }
}

function describe(name: string, select: Select): StoredRun | undefined {
  const facts = new Map(
    select<[Fact, string]>(`name, iif(name = 'ending' AND value != '', value ->> 'status', value)`, 'FROM facts'),
  );
  const startedAt = facts.get('started');
  const firstUrl = select<[string]>('key', 'FROM records WHERE rowid = 1')[0]?.[0];
  if (startedAt === undefined || firstUrl === undefined) return undefined;
  const sites = JSON.parse(facts.get('sites') ?? '[]') as string[];
  return {
    name,
    startedAt,
    firstUrl,
    sites,
    isRunning: Date.now() - Number(facts.get('heartbeat') ?? 0) < SILENT_FOR_MS,
    endedAs: (facts.get('ending') || undefined) as StoredRun['endedAs'],
  };
}

/** A run may end and delete its files at any moment, and a broken one must not hide the others. */
function peekRun<T>(dataDir: string, name: string, read: (select: Select) => T): T | undefined {
  try {
    return peek(runFile(dataDir, name), RUN_MIGRATIONS, read);
  } catch {
    return undefined;
  }
}

/** Under `--public-url`, links are saved by their published keys, and records by the crawled ones. */
function onOriginOf(page: string, link: string): string {
  return originOf(page) + afterOrigin(link);
}
