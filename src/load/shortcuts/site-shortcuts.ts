import { quotedIn } from '../../extract/raw/script-hooks.ts';
import type { LoadedPage, Resource } from '../../model/visit.ts';
import { sourceHash } from '../../visit/validator.ts';
import type { LoadResult } from '../page-loader.ts';
import { AppShell } from './app-shell.ts';
import type { Assets } from './assets.ts';
import { AuditSampler, isReliable } from './audit-sampler.ts';
import { type SharedRequests, Template, type TemplateTools } from './template.ts';
import { type TemplateParts, templatePartsOf } from './template-id.ts';

/** An app can go wrong in more ways than a parser, so it is audited more often. */
const MAX_GAP = { shell: 80, template: 500 };
const MAX_KNOWN = 200;
const MAX_SHELL = 200_000;
/** How many plain requests may lead to no shortcut before pages go straight to the browser. Each that does earns two more. */
const SPARE_MISSES = 60;

export interface Match {
  shell?: AppShell;
  template?: Template;
}

/** Made when a second page first needs it, since that takes the text of every script and style. */
type Lazy<T> = (signal: AbortSignal) => Promise<T>;

/** The app shells and page templates of one origin. Each is known from the first full load that shows it. */
export class SiteShortcuts {
  readonly assets: Assets;
  readonly #shells = new Map<string, AppShell>();
  readonly #templates = new Map<string, Lazy<Template | undefined>>();
  #credit = SPARE_MISSES;
  readonly #tools: TemplateTools;
  readonly #onRevoke: (urls: string[], mismatch: string) => void;

  constructor(assets: Assets, tools: TemplateTools, onRevoke: (urls: string[], mismatch: string) => void) {
    this.assets = assets;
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

  /** The shell that a page's plain answer is, or else the template that it is a page of. */
  async match({ source = '', address }: LoadedPage, signal: AbortSignal): Promise<Match> {
    const { id } = templatePartsOf(source, address);
    const shell = source.length > MAX_SHELL ? undefined : this.#shells.get(shellName(id, source));
    return shell ? { shell } : { template: await this.#templates.get(id)?.(signal) };
  }

  noteFullLoad(full: LoadResult): void {
    const { visit } = full;
    if (visit.kind !== 'loaded' || visit.source === undefined || visit.hops.length > 0 || !isReliable(full)) return;
    const { source, resources, withheld } = visit;
    const parts = templatePartsOf(source, visit.url);
    if (!this.#templates.has(parts.id) && this.#templates.size < MAX_KNOWN) {
      this.#templates.set(
        parts.id,
        once((signal) => this.#makeTemplate(parts, { resources, withheld }, signal)),
      );
    }

    const hasScripts = parts.inlineScripts.length > 0 || resources.some(({ type }) => type === 'script');
    if (!hasScripts || source.length > MAX_SHELL) return;
    const name = shellName(parts.id, source);
    if (!this.#shells.has(name) && this.#shells.size < MAX_KNOWN) {
      const quoted = once(async (signal) => {
        const scripts = await this.#textsOf(resources, 'script', signal);
        return quotedIn([...parts.inlineScripts, ...scripts.map((text) => text ?? '')]);
      });
      this.#shells.set(name, new AppShell(source, quoted, new AuditSampler(MAX_GAP.shell, this.#onRevoke)));
    }
    this.#shells.get(name)?.noteFullLoad(full);
  }

  async #makeTemplate(
    parts: TemplateParts,
    requests: SharedRequests,
    signal: AbortSignal,
  ): Promise<Template | undefined> {
    const { resources } = requests;
    const [scripts, styles, data] = await Promise.all([
      this.#textsOf(resources, 'script', signal),
      this.#textsOf(resources, 'style', signal),
      this.#textsOf(resources, 'data', signal),
    ]);
    const isWhole = (texts: (string | undefined)[]): texts is string[] => !texts.includes(undefined);
    if (!isWhole(scripts) || !isWhole(styles)) return undefined;
    const code = {
      // Data that every page gets can single out a page or an element, as a script can.
      scripts: [...parts.inlineScripts, ...scripts, ...data.map((text) => text ?? '')],
      styles: [...parts.inlineStyles, ...styles],
    };
    return new Template(parts.id, code, requests, new AuditSampler(MAX_GAP.template, this.#onRevoke), this.#tools);
  }

  #textsOf(resources: Resource[], kind: Resource['type'], signal: AbortSignal): Promise<(string | undefined)[]> {
    const wanted = resources.filter(({ type, method }) => type === kind && method === 'GET');
    return Promise.all(wanted.map(({ url }) => this.assets.text(url, signal)));
  }
}

/** With the template's id, because a relative `src` names another script at another depth. */
function shellName(templateId: string, source: string): string {
  return `${templateId} ${sourceHash(source)}`;
}

function once<T>(make: Lazy<T>): Lazy<T> {
  let made: Promise<T> | undefined;
  return (signal) => (made ??= make(signal));
}
