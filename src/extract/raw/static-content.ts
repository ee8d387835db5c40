import type { SnapshotElement } from '../../model/snapshot.ts';
import type { Extraction, Extractor } from '../extractor.ts';
import { layoutRulesOf } from './layout-rules.ts';
import { parseHtml } from './parse-html.ts';
import { addHooks, BROWSER_ONLY, isNamed, type Mentions, mentionsIn, namedFolders } from './script-hooks.ts';
import { StyleKinds } from './style-kinds.ts';

/** The text of the scripts and style sheets that the pages of one template share. */
export interface TemplateCode {
  scripts: string[];
  styles: string[];
}

/** The marks of each kind of element. A kind that a browser marked in two ways has none. */
export type MarksByKind = Map<string, number | undefined>;

export interface StaticContent {
  extraction: Extraction;
  /** The marks that each kind in the page was given. */
  kinds: Map<string, number>;
  hooks: Set<string>;
}

/** Reads the raw HTML of a template's pages as a browser would, as far as a browser has shown how. */
export class TemplateParser {
  readonly #kinds: StyleKinds;
  readonly #mentions: Mentions;
  readonly #hasScripts: boolean;

  constructor({ scripts, styles }: TemplateCode) {
    this.#kinds = new StyleKinds(layoutRulesOf(styles));
    this.#mentions = mentionsIn(scripts);
    this.#hasScripts = scripts.length > 0;
  }

  /** What a browser made of each kind of element in a rendered page. */
  observe(rendered: SnapshotElement): MarksByKind {
    const observed: MarksByKind = new Map();
    this.#kinds.walk(rendered, ({ marks }, kind) => {
      observed.set(kind, observed.has(kind) && observed.get(kind) !== marks ? undefined : marks);
    });
    return observed;
  }

  read(html: string, url: string, marks: MarksByKind, extract: Extractor): StaticContent | undefined {
    const snapshot = parseHtml(html, url);
    if (!snapshot) return undefined;
    const kinds = new Map<string, number>();
    const { quoted } = this.#mentions;
    const hooks = new Set<string>(isNamed(url, quoted) ? [url] : namedFolders(url, quoted));
    // Nothing shows whether a script looks at the address.
    if (this.#hasScripts && new URL(url).search !== '') hooks.add(BROWSER_ONLY);
    this.#kinds.walk(snapshot.root, (element, kind) => {
      element.marks = marks.get(kind) ?? element.marks;
      kinds.set(kind, element.marks);
      addHooks(element, this.#mentions, hooks);
    });
    return { extraction: extract(snapshot), kinds, hooks };
  }
}
