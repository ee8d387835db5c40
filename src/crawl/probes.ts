import { MADE_UP, type Probe } from '../finalize/soft-404.ts';
import { wholeText } from '../finalize/text-facts.ts';
import { createUrlGate } from '../gates/admit.ts';
import { urlKey } from '../gates/normalize.ts';
import type { VisitRequest } from '../model/visit.ts';
import type { PageReader, Read } from './page-reader.ts';
import type { Territory } from './territory.ts';

/** Asks sites for routes that cannot exist, to learn what their error pages look like. Each folder is asked once. */
export class Probes {
  readonly #byFolder = new Map<string, Promise<Probe | undefined>>();
  readonly #territory: Territory;
  readonly #reader: PageReader;

  constructor(territory: Territory, reader: PageReader) {
    this.#territory = territory;
    this.#reader = reader;
  }

  /** The renderings of those folders' made-up routes, where the site answers them with a page. */
  async of(folders: string[], signal: AbortSignal): Promise<Probe[]> {
    for (const folder of folders)
      if (!this.#byFolder.has(folder)) this.#byFolder.set(folder, this.#probe(folder, signal));
    const probes = await Promise.all(this.#byFolder.values());
    return probes.filter((probe) => probe !== undefined);
  }

  async #probe(folder: string, signal: AbortSignal): Promise<Probe | undefined> {
    const url = folder + MADE_UP;
    const host = this.#territory.hostOf(url);
    const rules = { ...this.#territory.rules, seeds: [...this.#territory.rules.seeds, urlKey(url)] };
    if (!host || createUrlGate(rules)(url)) return undefined;

    const read = async (path: VisitRequest['path']): Promise<Read> => {
      await host.pace.takeTurn(signal);
      return this.#reader.read(url, host, signal, { path, rules });
    };
    // Most sites say 404, which takes no browser to see.
    let probe = await read(url.includes('#') ? this.#reader.fullPath : 'plain');
    if (probe.visit.kind === 'answered' || probe.visit.kind === 'refused-hop') return undefined;
    if (probe.visit.path !== this.#reader.fullPath || probe.visit.kind === 'failed')
      probe = await read(this.#reader.fullPath);
    return probe.extraction && { folder, text: wholeText(probe.extraction.reading) };
  }
}
