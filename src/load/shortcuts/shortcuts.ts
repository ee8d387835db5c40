import pLimit from 'p-limit';
import type { Host } from '../../crawl/hosts/host.ts';
import type { Memo } from '../../model/cache-entry.ts';
import type { Job } from '../../model/job.ts';
import type { Capacity, LoadedPage, Visit, VisitRequest } from '../../model/visit.ts';
import type { HttpClient } from '../../net/http-client.ts';
import type { PageReader, Read } from '../page-loader.ts';
import type { Parsers } from '../parsers.ts';
import { Assets } from './assets.ts';
import { readAlike } from './audit-sampler.ts';
import { isSameDocument, type Memos, stateHashOf } from './page-cache.ts';
import type { Shell, ShownRoute } from './shell.ts';
import { type Match, SiteKnowledge } from './site-knowledge.ts';
import type { Template } from './template.ts';

/** With fewer pages waiting, learning a shortcut costs more than it saves. */
const FEWEST_WAITING = 10;
/** Pages that are loaded side by side to learn from often teach the same thing. */
const LESSONS_AT_ONCE = 2;

export interface ShortcutParts {
  job: Job;
  reader: PageReader;
  parsers: Parsers;
  memos: Memos;
  client: HttpClient;
  capacity: Capacity;
  /** How many pages wait for a visit or are under way. */
  backlog: () => number;
  /** These were read by a shortcut that has since failed its audit on `mismatch`. */
  onRevoke: (urls: string[], mismatch: string) => void;
}

/** One page that is to be read. */
export interface Errand {
  url: string;
  host: Host;
  signal: AbortSignal;
  isRetry: boolean;
  minWaitMs?: number;
}

type Answer = Visit & LoadedPage;

/** Chooses the cheapest path that reads a page as a full load would. Any doubt means a full load. */
export class Shortcuts {
  readonly #parts: ShortcutParts;
  readonly #sites = new Map<Host, SiteKnowledge>();
  /** Pages wait for a tab here and not in the pool, so that they profit from what is learned meanwhile. */
  readonly #tabs: ReturnType<typeof pLimit>;
  #isLarge = false;
  readonly #lessons = pLimit(LESSONS_AT_ONCE);

  constructor(parts: ShortcutParts) {
    const tabs = (): number => parts.job.concurrency ?? parts.capacity.tabs;
    this.#parts = parts;
    this.#tabs = pLimit(tabs());
    parts.capacity.onChange?.(() => {
      this.#tabs.concurrency = tabs();
    });
  }

  async read(errand: Errand): Promise<Read> {
    const { job, reader } = this.#parts;
    const { url, host, signal, minWaitMs } = errand;
    if (!takesShortcuts(job)) return reader.read(url, host, signal, { captureSession: !host.isPrimed, minWaitMs });

    // What the first page leaves in cookies and storage is never stored, so it has to run again.
    const memo = errand.isRetry ? undefined : this.recall(url);
    if (!memo || (!host.isPrimed && !memo.leftNoState)) return this.note(await this.#readAnew(errand), host);

    const answer = await reader.visit(url, host, signal, { path: 'plain', validator: memo.validator });
    const kept = await this.revalidate(memo, answer, host, signal);
    if (kept) return kept;
    const isBodyless = answer.kind === 'answered' && answer.status === 304;
    if (isBodyless || job.render !== 'never') await host.pace.takeTurn(signal);
    return this.note(await this.#readAnew(errand, isBodyless ? undefined : answer), host);
  }

  recall(url: string): Memo | undefined {
    return takesShortcuts(this.#parts.job) ? this.#parts.memos.recall(url) : undefined;
  }

  note(read: Read, { session }: Host): Read {
    return takesShortcuts(this.#parts.job) ? this.#parts.memos.note(read, session) : read;
  }

  /** The stored reading, if the document and all that it depended on are unchanged. */
  async revalidate(memo: Memo, answer: Visit, host: Host, signal: AbortSignal): Promise<Read | undefined> {
    if (!isSameDocument(memo, answer) || memo.stateHash !== stateHashOf(host.session)) return undefined;
    const { assets } = this.#siteOf(host);
    const checks = await Promise.all(memo.dependencies.map((dependency) => assets.isUnchanged(dependency, signal)));
    return checks.every(Boolean) ? this.#parts.memos.revive(memo, answer) : undefined;
  }

  /** `known` is the page's plain answer, if that has been asked for already. */
  async #readAnew(errand: Errand, known?: Visit): Promise<Read> {
    const { job, reader } = this.#parts;
    const { url, host, signal } = errand;
    const ask = async (): Promise<Visit> => known ?? reader.visit(url, host, signal, { path: 'plain' });
    if (job.render === 'never') return reader.interpret(await ask());
    if (known && isObjection(known)) return reader.interpret(known);

    const site = this.#siteOf(host);
    if (errand.isRetry || !this.#mayPay(host)) return this.#tabs(() => this.#load(errand));

    const answer = await ask();
    if (isObjection(answer)) return reader.interpret(answer);
    const read = await this.#follow(errand, answer, site);
    site.tally(read.visit.path !== 'full');
    return read;
  }

  #mayPay(host: Host): boolean {
    const { job, backlog } = this.#parts;
    // A paced site is read no faster by any path, and only a browser can click.
    if (!host.isPrimed || host.pace.delayMs > 0 || job.explore) return false;
    this.#isLarge ||= backlog() >= FEWEST_WAITING;
    return this.#isLarge && this.#siteOf(host).isPromising;
  }

  async #follow(errand: Errand, answer: Visit, site: SiteKnowledge): Promise<Read> {
    if (answer.kind !== 'loaded' || answer.hops.length > 0) return this.#tabs(() => this.#load(errand));
    const isUnknown = ({ shell, template }: Match): boolean => !shell && !template;
    let match = await site.match(answer, errand.signal);
    if (isUnknown(match)) {
      const first = await this.#tabs(async () => {
        match = await site.match(answer, errand.signal);
        return isUnknown(match) ? this.#load(errand) : undefined;
      });
      if (first) return first;
    }
    if (match.shell) return this.#inApp(errand, answer, match.shell);
    if (match.template && !match.template.trust.isRevoked) return this.#plainly(errand, answer, match.template);
    return this.#tabs(() => this.#load(errand));
  }

  /** The page's own answer is the shell, so a tab that runs the app can show it without a load. */
  #inApp(errand: Errand, { status, headers, source }: Answer, shell: Shell): Promise<Read> {
    const show = async (url: string): Promise<ShownRoute | Read> => {
      const visit = await this.#visit(
        { ...errand, url },
        { path: 'in-app', shell: shell.hash, staleBoots: shell.staleBoots },
      );
      if (visit.path === 'full') return this.#note(errand, visit);
      return shell.examine(
        await this.#parts.reader.interpret(visit.kind === 'loaded' ? { ...visit, status, headers, source } : visit),
      );
    };

    return this.#tabs(async () => {
      if (shell.trust.isRevoked || (await shell.needsFullLoad(errand.url, errand.signal))) return this.#load(errand);
      let route = await show(errand.url);
      if ('mayBeLayout' in route && route.mayBeLayout && shell.trust.isProven) {
        // What goes on the way to another route and comes back with this one is this one's own.
        await show(shell.home);
        const again = await show(errand.url);
        if (!('read' in again) || readAlike(route.read, again.read)) route = again;
      }
      return 'read' in route ? shell.settle(route, () => this.#load(errand)) : route;
    });
  }

  /** The page is of a template whose raw HTML has read as its rendering does, unless it holds something new. */
  async #plainly(errand: Errand, answer: Answer, template: Template): Promise<Read> {
    let raw = await template.readRaw(answer).catch(() => undefined);
    const isNew = (): boolean =>
      raw !== undefined &&
      !template.trust.isRevoked &&
      (template.assess(raw) === 'new' || (!template.trust.isProven && template.assess(raw) !== 'suspect'));
    const study = async (): Promise<Read> => {
      const full = await this.#tabs(() => this.#load(errand));
      await template.learn(full, answer, raw);
      return full;
    };

    const studied = isNew() ? await this.#lessons(() => (isNew() ? study() : undefined)) : undefined;
    if (studied) return studied;
    if (raw && template.assess(raw) === 'stale') raw = await template.readRaw(answer);
    if (!raw || template.trust.isRevoked || template.assess(raw) !== 'known')
      return this.#tabs(() => this.#load(errand));

    const read = template.accept(answer, raw);
    return read.judgements[0].reading && template.trust.admits(errand.url) ? read : study();
  }

  async #load(errand: Errand): Promise<Read> {
    return this.#note(errand, await this.#visit(errand, { path: 'full', captureSession: !errand.host.isPrimed }));
  }

  async #visit({ url, host, signal, minWaitMs }: Errand, wish: Partial<VisitRequest>): Promise<Visit> {
    // The server may have asked for a pause while the page waited for its tab.
    if (host.pace.delayMs === 0) await host.pace.takeTurn(signal);
    return this.#parts.reader.visit(url, host, signal, { ...wish, minWaitMs, captureSource: true });
  }

  async #note({ host }: Errand, fullLoad: Visit): Promise<Read> {
    const read = await this.#parts.reader.interpret(fullLoad);
    this.#siteOf(host).noteFullLoad(read);
    return read;
  }

  #siteOf(host: Host): SiteKnowledge {
    const { job, client, reader, parsers, onRevoke } = this.#parts;
    const site =
      this.#sites.get(host) ?? new SiteKnowledge(new Assets(host, client, job), { reader, parsers }, onRevoke);
    this.#sites.set(host, site);
    return site;
  }
}

/** A server that is busy or down is not asked again at once, by a browser. */
function isObjection(answer: Visit): boolean {
  return answer.kind === 'answered' && (answer.status === 429 || answer.status >= 500);
}

/** A signed-in browser refreshes its tokens, which plain requests would not know of. */
export function takesShortcuts(job: Job): boolean {
  return job.render !== 'always' && job.session === undefined && job.login === undefined;
}
