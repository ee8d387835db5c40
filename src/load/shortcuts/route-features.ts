import type { Metadata } from '../../extract/metadata.ts';
import { type ServedContent, textsOf, withoutSpace } from '../../extract/raw/served-content.ts';
import { textOf } from '../../extract/tree.ts';
import { type Extraction } from '../../model/page-content.ts';
import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { targetOf } from './audit-sampler.ts';

/** A route with more differences from its HTML than this is not compared any further. */
const MAX_DIFFERENCES = 50;

/** The features that routes are compared by. */
export interface RouteFeatures {
  head: Set<string>;
  /** Blocks of text and links. */
  body: Set<string>;
  /** The tags and classes of elements with hidden text. A rule that an earlier route brought may be what hides them. */
  hidden: Set<string>;
}

export function featuresOf({ reading, links }: Extraction, root: SnapshotElement): RouteFeatures {
  const scraped = Object.entries(reading.scraped?.fields ?? {}).map(
    ([name, value]) => `${name} ${JSON.stringify(value)}`,
  );
  return {
    head: new Set([...headOf(reading), ...scraped]),
    body: new Set([...reading.blocks.map(({ text }) => text), ...links.map(({ url }) => targetOf(url))]),
    hidden: addHidden(root, new Set()),
  };
}

/** A page's own HTML, as a check on what the running app shows for its address. */
export class ServedPage {
  readonly #head: Set<string>;
  /** The links as they are written, by their targets. */
  readonly #links: Map<string, string>;
  readonly #written: Set<string>;
  readonly #texts: Texts;

  constructor({ metadata, texts, links }: ServedContent) {
    this.#head = new Set(headOf(metadata));
    this.#links = new Map(links.map((url) => [targetOf(url), url]));
    this.#written = new Set(links);
    this.#texts = new Texts(texts);
  }

  /** Spells a route's links as the HTML does, which is how a full load leaves them. Else each page would be visited twice. */
  respell(extraction: Extraction): Extraction {
    const spelling = (url: string): string => (this.#written.has(url) ? url : (this.#links.get(targetOf(url)) ?? url));
    const links = extraction.links.map((link) => ({ ...link, url: spelling(link.url) }));
    return { ...extraction, links };
  }

  /** Whether a full load starts with this feature too. */
  gives(feature: string): boolean {
    return this.#head.has(feature) || this.#links.has(feature) || this.#texts.has(withoutSpace(feature));
  }

  /**
   * Names what the route lacks of the HTML, and where it shows more. Hydration does both on full loads too, so each
   * name is one that other pages can repeat.
   */
  differencesFrom(root: SnapshotElement, { reading }: Extraction, { head, body }: RouteFeatures): string[] {
    const missing = [
      ...[...this.#head].filter((field) => !head.has(field)),
      ...[...this.#links.keys()].filter((link) => !body.has(link)),
      ...this.#texts.notIn(new Texts(textsOf(root))).map((text) => text.replace(/\d+/g, '0')),
    ];
    const places = new Set<string | undefined>();
    for (const { text, place } of reading.blocks)
      if (places.size < MAX_DIFFERENCES && !places.has(place) && !this.gives(text)) places.add(place);
    return [...missing.map((feature) => `without ${feature}`), ...[...places].map((place) => `more at ${place}`)];
  }
}

/** A page's texts. One of another page counts as among them even if they are split elsewhere, as by highlighting. */
class Texts {
  readonly #each: Set<string>;
  readonly #joined: string;

  constructor(texts: string[]) {
    this.#each = new Set(texts);
    this.#joined = texts.join('');
  }

  has(text: string): boolean {
    return this.#each.has(text) || this.#joined.includes(text);
  }

  notIn(other: Texts): string[] {
    const missing: string[] = [];
    for (const text of this.#each) if (missing.length < MAX_DIFFERENCES && !other.has(text)) missing.push(text);
    return missing;
  }
}

function headOf({ title, description, lang, canonical, refresh, facets, robots }: Metadata): string[] {
  const fields = [
    ...Object.entries({ title, description, lang, canonical: canonical && targetOf(canonical), refresh, ...facets }),
    ...robots.map((value) => ['robots', value]),
  ];
  return fields.flatMap(([name, value]) => (value ? `${name} ${value}` : []));
}

function addHidden(element: SnapshotElement, found: Set<string>): Set<string> {
  const { tag, attrs, marks, children } = element;
  if (marks & Mark.hidden)
    return textOf(element).trim() === '' ? found : found.add(`hidden ${tag} ${attrs.class ?? ''}`);
  for (const child of children) if (typeof child !== 'string') addHidden(child, found);
  return found;
}
