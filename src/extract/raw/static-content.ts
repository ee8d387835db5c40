import type { Extraction } from '../../model/page-content.ts';
import type { SnapshotElement } from '../../model/snapshot.ts';
import type { Extractor } from '../extractor.ts';
import { addActiveTraits, BROWSER_ONLY } from './active-elements.ts';
import { type Answers, answer, type PosedQuestion } from './answers.ts';
import { layoutRulesOf } from './layout-rules.ts';
import { parseHtmlAndInspect } from './parse-html.ts';
import { ScriptLiterals } from './script-literals.ts';
import { StyleKinds } from './style-kinds.ts';

/** The text of the scripts and style sheets that the pages of one template share. */
export interface TemplateCode {
  scripts: string[];
  styles: string[];
}

/** The marks of each kind of element. A kind that a browser marked in two ways has none. */
export type MarksByKind = Map<string, number | undefined>;

/** What full loads have shown of a template so far. */
export interface Observations {
  marks: MarksByKind;
  questions: PosedQuestion[];
}

export interface StaticContent {
  extraction: Extraction;
  /** The marks that each kind in the page was given. */
  kinds: Map<string, number>;
  /** Its controls, event handlers and the like. */
  traits: Set<string>;
  /** In the order of the questions. */
  answers: Answers[];
}

/** Reads the raw HTML of a template's pages as a browser would, as far as a browser has shown how. */
export class TemplateParser {
  readonly #kinds: StyleKinds;
  readonly #literals: ScriptLiterals;
  readonly #hasScripts: boolean;

  constructor({ scripts, styles }: TemplateCode) {
    this.#kinds = new StyleKinds(layoutRulesOf(styles));
    this.#literals = new ScriptLiterals(scripts);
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

  read(html: string, url: string, { marks, questions }: Observations, extract: Extractor): StaticContent | undefined {
    let answers: Answers[] = [];
    const snapshot = parseHtmlAndInspect(html, url, (root) => {
      answers = answer(questions, root, url, this.#literals);
    });
    if (!snapshot) return undefined;
    const kinds = new Map<string, number>();
    // A query is there to be read, and the ways to do that cannot all be seen.
    const traits = new Set(this.#hasScripts && new URL(url).search !== '' ? [BROWSER_ONLY] : []);
    this.#kinds.walk(snapshot.root, (element, kind) => {
      element.marks = marks.get(kind) ?? element.marks;
      kinds.set(kind, element.marks);
      addActiveTraits(element, this.#literals, traits);
    });
    return { extraction: extract(snapshot), kinds, traits, answers };
  }
}
