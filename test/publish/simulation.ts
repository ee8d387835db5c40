// A site, a crawler and an index in memory, around the real plan.
import type { Content, Evidence } from '../../src/model/evidence.ts';
import type { Fault } from '../../src/model/fault.ts';
import { sitemapId } from '../../src/publish/plan/input.ts';
import { type IndexedPage, type Plan, type PlanInput, planChanges } from '../../src/publish/plan/plan.ts';
import { sha256 as hash } from '../../src/runtime/sha256.ts';
import { prose } from '../support/prose.ts';

export const FIRST_LOOK: Omit<PlanInput, 'indexed' | 'evidence'> = {
  seeds: [],
  sitemaps: new Map(),
  sourcesOf: () => [],
  complete: true,
  confirmed: new Set(),
  askedDirectly: new Set(),
  access: 'anonymous',
  run: 'run',
  newerReadingAt: 0,
  forcePrune: false,
};

export interface Page {
  title: string;
  text: string;
  links: string[];
  /** The names of the requests that fail. */
  failing?: string[];
  faultKind?: Fault['kind'];
  noindex?: boolean;
}
export type Answer = Page | 'down' | 'gone' | 'barred' | 'outside' | { to: string; permanent: boolean };
/** By name. A list has the answers to the first look and to the later ones. What is missing is gone. */
export type Site = Record<string, Answer | [Answer, Answer]>;

export interface Options extends Partial<Pick<PlanInput, 'complete' | 'forcePrune' | 'wants' | 'access'>> {
  sitemap?: string[] | 'failed';
  /** When the first looks were taken, if that was before the last run. */
  startedAt?: number;
  /** There is no time for a second look, or for pages that nothing led to. */
  looksOnce?: boolean;
}

export function page(name: string, fields: Partial<Page> = {}): Page {
  return { title: name, text: prose(name), links: [], ...fields };
}

const hashes = new Map<string, string>();
const sha256 = (text: string): string => hashes.get(text) ?? hashes.set(text, hash(text)).get(text)!;

const SITEMAP = sitemapId(sha256('sitemap'));
const MAX_PLANS = 6;

export class Index {
  pages = new Map<string, IndexedPage & { text: string }>();
  #now = 0;

  /** By name. */
  get texts(): Record<string, string> {
    return Object.fromEntries(Array.from(this.pages.values(), ({ url, text }) => [url, text]));
  }

  get names(): string[] {
    return Object.keys(this.texts).sort();
  }

  /** Leaves what a record of format 1 tells. */
  forgetStates(): void {
    for (const entry of this.pages.values()) entry.state = { sketch: entry.state.sketch, title: entry.state.title };
  }

  /** Crawls from `home`, and applies the last plan unless it is refused. */
  crawl(site: Site, { sitemap, startedAt, looksOnce, ...options }: Options = {}): Plan {
    const indexed = [...this.pages.values()];
    const now = ++this.#now;
    const newerReadingAt = Math.max(0, ...indexed.map(({ state }) => state.readAt ?? 0));
    const [looked, confirmed, askedDirectly] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const answerOf = (name: string, isLater = looked.has(sha256(name))): Answer => {
      const answer = site[name] ?? 'gone';
      return Array.isArray(answer) ? answer[isLater ? 1 : 0] : answer;
    };
    const listed = Array.isArray(sitemap) ? sitemap : [];
    const roots = ['home', ...listed];

    for (let round = 1; ; round++) {
      const reached = new Set([
        ...roots,
        ...Object.keys(site).filter((name) => ['barred', 'outside'].includes(site[name] as string)),
      ]);
      for (const name of reached) for (const link of linksOf(answerOf(name))) reached.add(link);
      const evidence = new Map<string, Evidence>();
      for (const name of reached) {
        const found = evidenceOf(name, answerOf(name), [...reached], answerOf);
        const wasRequested = found.kind !== 'barred' && found.kind !== 'outside';
        const readAt = looked.has(sha256(name)) ? now : (startedAt ?? now);
        evidence.set(sha256(name), wasRequested ? { ...found, readAt } : found);
      }
      const nameOf = (id: string): string => [...reached].find((name) => sha256(name) === id) ?? '';
      const plan = planChanges({
        ...FIRST_LOOK,
        ...options,
        indexed,
        evidence,
        seeds: [sha256('home')],
        sitemaps: new Map(sitemap ? [[SITEMAP, sitemap === 'failed' ? 'failed' : 'read']] : []),
        sourcesOf: (id) => [
          ...[...reached]
            .filter((name) => name !== nameOf(id) && linksOf(answerOf(name)).includes(nameOf(id)))
            .map(sha256),
          ...(listed.includes(nameOf(id)) ? [SITEMAP] : []),
        ],
        confirmed,
        askedDirectly,
        run: String(now),
        newerReadingAt,
      });

      const again = [...plan.lookAgain].filter((id) => !confirmed.has(id));
      const unreached = plan.held.filter(({ id, cause }) => cause === 'unreached' && !askedDirectly.has(id));
      if (looksOnce || round === MAX_PLANS || again.length + unreached.length === 0) return this.#apply(plan, evidence);
      for (const id of again) {
        const [first, second] = [answerOf(nameOf(id)), answerOf(nameOf(id), true)];
        if (typeof first === 'object' ? typeof second === 'object' : first === second) confirmed.add(id);
        looked.add(id);
      }
      for (const { id, url } of again.length > 0 ? [] : unreached) {
        askedDirectly.add(id);
        roots.push(url);
      }
    }
  }

  #apply(plan: Plan, evidence: Map<string, Evidence>): Plan {
    if (plan.refusal) return plan;
    for (const [id, state] of plan.states) {
      const found = evidence.get(id);
      const written = plan.write.includes(id) && found?.kind === 'read' ? found.content : undefined;
      const entry = written ? { ...written, text: written.text(), recordIds: [id] } : this.pages.get(id)!;
      this.pages.set(id, { ...entry, state });
    }
    for (const { id } of plan.remove) this.pages.delete(id);
    return plan;
  }
}

function linksOf(answer: Answer): string[] {
  if (typeof answer === 'string') return [];
  return 'to' in answer ? [answer.to] : answer.links;
}

function evidenceOf(name: string, answer: Answer, all: string[], answerOf: (name: string) => Answer): Evidence {
  if (answer === 'outside') return { kind: answer };
  if (typeof answer === 'string') return { kind: answer === 'down' ? 'unread' : answer, reason: answer };
  if ('to' in answer) return { kind: 'redirect', to: sha256(answer.to), permanent: answer.permanent };

  const { title, text, links, failing = [], faultKind = 'rejected', noindex } = answer;
  const faults = failing.map((id) => ({ id, kind: faultKind, reason: `${id} failed` }));
  const textHash = sha256(title + text);
  const content: Content = {
    id: sha256(name),
    site: 'site',
    url: name,
    hash: textHash,
    textHash,
    textLength: text.length,
    title,
    links: links.length,
    text: () => text,
  };
  if (noindex) return { kind: 'unwanted', content, reason: 'noindex', faults };
  const winner = all.toSorted().find((other) => {
    const shown = answerOf(other);
    return (
      typeof shown === 'object' && 'text' in shown && !shown.noindex && shown.title === title && shown.text === text
    );
  });
  return winner === name ? { kind: 'read', content, faults } : { kind: 'duplicate', of: sha256(winner ?? ''), faults };
}
