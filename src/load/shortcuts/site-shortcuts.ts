import type { TemplateCode } from '../../extract/raw/static-content.ts';
import type { LoadedPage, Resource } from '../../model/visit.ts';
import { sourceHash } from '../../visit/validator.ts';
import type { LoadResult } from '../page-loader.ts';
import { App } from './app.ts';
import type { Assets } from './assets.ts';
import { AuditSampler, isReliable, targetOf } from './audit-sampler.ts';
import { type PageCode, pageCodeOf } from './page-code.ts';
import type { OwnHtml } from './route-examiner.ts';
import { ServedPage } from './route-features.ts';
import { Template, type TemplateTools } from './template.ts';

/** An app can go wrong in more ways than a parser, so it is audited more often. */
const MAX_GAP = { app: 80, plain: 500 };
const MAX_KNOWN = 200;
/** How many plain requests may lead to no shortcut before pages go straight to the browser. Each that does earns two more. */
const SPARE_MISSES = 60;

/** The shortcuts that a page may take. */
export interface Match {
  template?: Template;
  app?: App;
}

interface Shell {
  address: string;
  page?: Promise<ServedPage | undefined>;
}

/** The apps and page templates of one origin. Each is known from the first full load that shows it. */
export class SiteShortcuts {
  readonly assets: Assets;
  /** Audits whether the server says "not found" to a browser when it does to a plain request. */
  readonly deadLinks: AuditSampler;
  readonly #apps: App[] = [];
  readonly #templates = new Map<string, Template>();
  /** By the hash of the HTML that started an app. If another address has that too, it is the app's shell. */
  readonly #shells = new Map<string, Shell>();
  #credit = SPARE_MISSES;
  readonly #tools: TemplateTools;
  readonly #onRevoke: (urls: string[], mismatch: string) => void;

  constructor(assets: Assets, tools: TemplateTools, onRevoke: (urls: string[], mismatch: string) => void) {
    this.assets = assets;
    this.deadLinks = new AuditSampler(MAX_GAP.plain, onRevoke);
    this.#tools = tools;
    this.#onRevoke = onRevoke;
  }

  /** Whether asking for a page over plain HTTP first is likely to pay. */
  get isPromising(): boolean {
    return this.#credit > 0;
  }

  recordOutcome(tookShortcut: boolean): void {
    this.#credit += tookShortcut ? 2 : -1;
  }

  /** The template that a page's plain answer is of, and the app that it starts. A shell is no template's page. */
  match(answer: LoadedPage, code: PageCode): Match {
    const app = this.#apps.find((known) => known.isStartedBy(code));
    const isShell = app !== undefined && this.#shellOf(answer) !== undefined;
    return { app, template: isShell ? undefined : this.#templates.get(code.templateId) };
  }

  /** There is none if the page is past the limit on nodes. */
  async ownHtmlOf(answer: LoadedPage, code: PageCode): Promise<OwnHtml | undefined> {
    const { source = '', address } = answer;
    const parse = async (): Promise<ServedPage | undefined> => {
      const content = await this.#tools.parsers.run('readAsServed', { html: source, url: address });
      return content && new ServedPage(content);
    };
    const shell = this.#shellOf(answer);
    const page = await (shell ? (shell.page ??= parse()) : parse());
    return page && { page, code, isShell: shell !== undefined };
  }

  noteFullLoad(full: LoadResult): void {
    const { visit } = full;
    if (visit.kind !== 'loaded' || visit.source === undefined || !isReliable(full)) return;
    if (visit.hops.some(({ status }) => status === undefined)) return;
    const { source, resources, withheld } = visit;
    const code = pageCodeOf(source, visit.hops.at(-1)?.url ?? visit.url);
    const { templateId: id } = code;
    if (!this.#templates.has(id) && this.#templates.size < MAX_KNOWN) {
      const fetchCode = (signal: AbortSignal) => this.#fetchCode(code, resources, signal);
      const audit = new AuditSampler(MAX_GAP.plain, this.#onRevoke);
      this.#templates.set(id, new Template({ id, requests: { resources, withheld }, fetchCode }, audit, this.#tools));
    }

    if (!visit.boot) return;
    const hash = sourceHash(source);
    if (!this.#shells.has(hash) && this.#shells.size < MAX_KNOWN) this.#shells.set(hash, { address: visit.address });
    (this.#apps.find((app) => app.isStartedBy(code)) ?? this.#addApp(visit, code))?.noteFullLoad(full);
  }

  #shellOf({ source = '', address }: LoadedPage): Shell | undefined {
    const shell = this.#shells.get(sourceHash(source));
    return shell && targetOf(shell.address) !== targetOf(address) ? shell : undefined;
  }

  #addApp(home: LoadedPage, code: PageCode): App | undefined {
    if (this.#apps.length >= MAX_KNOWN) return undefined;
    const { resources } = home;
    const fetchScripts = async (signal: AbortSignal): Promise<string[]> => {
      const scripts = await this.#textsOf(resources, 'script', signal);
      return [...code.inlineScripts, ...scripts.map((text) => text ?? '')];
    };
    const app = new App(home, code, fetchScripts, new AuditSampler(MAX_GAP.app, this.#onRevoke));
    this.#apps.push(app);
    return app;
  }

  async #fetchCode(code: PageCode, resources: Resource[], signal: AbortSignal): Promise<TemplateCode | undefined> {
    const [scripts, styles, data] = await Promise.all([
      this.#textsOf(resources, 'script', signal),
      this.#textsOf(resources, 'style', signal),
      this.#textsOf(resources, 'data', signal),
    ]);
    const isWhole = (texts: (string | undefined)[]): texts is string[] => !texts.includes(undefined);
    if (!isWhole(scripts) || !isWhole(styles) || !isWhole(data)) return undefined;
    // Data that every page gets can single out a page or an element, as a script can.
    return { scripts: [...code.inlineScripts, ...scripts, ...data], styles };
  }

  #textsOf(resources: Resource[], kind: Resource['type'], signal: AbortSignal): Promise<(string | undefined)[]> {
    const wanted = resources.filter(({ type, method }) => type === kind && method === 'GET');
    return Promise.all(wanted.map((resource) => this.assets.text(resource, signal)));
  }
}
