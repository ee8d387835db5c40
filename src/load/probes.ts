import type { Territory } from '../crawl/hosts/crawl-scope.ts';
import { MADE_UP, type Probe } from '../finalize/soft-404.ts';
import { wholeText } from '../finalize/text-facts.ts';
import { createUrlGate } from '../gates/admit.ts';
import type { Memo } from '../model/cache-entry.ts';
import type { Reading } from '../model/page-content.ts';
import type { VisitRequest } from '../model/visit.ts';
import { urlKey } from '../url/normalize.ts';
import type { PageReader, Read } from './page-loader.ts';
import type { Shortcuts } from './shortcuts/shortcuts.ts';

/** Asks sites for routes that cannot exist, to learn what their error pages look like. Each folder is asked once. */
export class Probes {
  /** By URL, so that a later run needs no browser for a probe either. */
  readonly memos: Map<string, { memo: Memo; reading: Reading }> = new Map();
  readonly #byFolder = new Map<string, Promise<Probe | undefined>>();
  readonly #territory: Territory;
  readonly #reader: PageReader;
  readonly #shortcuts: Shortcuts | undefined;

  constructor(territory: Territory, reader: PageReader, shortcuts?: Shortcuts) {
    this.#shortcuts = shortcuts;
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

    const read = async (wish: Partial<VisitRequest>): Promise<Read> => {
      await host.pace.takeTurn(signal);
      return this.#reader.read(url, host, signal, { ...wish, rules });
    };
    // Most sites say 404, which takes no browser to see.
    const memo = this.#shortcuts?.recall(url);
    await host.pace.takeTurn(signal);
    const answer = await this.#reader.visit(url, host, signal, { path: 'plain', rules, validator: memo?.validator });
    const kept = memo && (await this.#shortcuts?.revalidate(memo, answer, host, signal));
    if (!kept && (answer.kind === 'refused-hop' || (answer.kind === 'answered' && answer.status !== 304)))
      return undefined;

    const isRaw = this.#reader.fullPath === 'plain' && answer.kind === 'loaded';
    const probe = kept ?? (isRaw ? await this.#reader.interpret(answer) : await read({ captureSource: true }));
    const { judgements, extraction, memo: noted } = kept ?? this.#shortcuts?.note(probe, host) ?? probe;
    const reading = extraction?.reading ?? judgements[0].reading;
    if (reading && noted) this.memos.set(url, { memo: noted, reading });
    const { redirect } = judgements[0];
    return reading && { folder, text: wholeText(reading), redirectsTo: redirect && urlKey(redirect.to) };
  }
}
