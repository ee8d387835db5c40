import { compile } from 'css-select';
import { isTraversal, parse, type Selector } from 'css-what';
import type { SnapshotElement } from '../../model/snapshot.ts';
import { adapterOver } from '../selector.ts';
import type { ParsedElement } from './snapshot-adapter.ts';
import { indexKeyOf, PSEUDOS } from './style-kinds.ts';

type Test = (element: SnapshotElement) => boolean;

/** One selector of a list. Its subject is the part after the last combinator, without pseudo-classes. */
interface Alternative {
  key: string;
  matches: Test;
  matchesSubject: Test;
}

interface Matches {
  subjects: ParsedElement[];
  whole: ParsedElement[];
}

const adapter = adapterOver({ get: (node) => (node as ParsedElement).parent ?? undefined });
const compiled = new Map<string, Alternative[]>();

/** Runs the look-ups of a site's scripts on one parsed page. It throws on a selector that it cannot parse. */
export class ElementFinder {
  /** By tag, `.class`, `#id` and `*`. */
  readonly #index = new Map<string, ParsedElement[]>();
  readonly #found = new Map<string, Set<ParsedElement>>();
  readonly #matches = new Map<string, Matches[]>();

  constructor(root: ParsedElement) {
    this.#add(root);
  }

  /**
   * The elements at the end of a path of selectors. Where a selector finds none, its subject alone is tried, since the
   * rest may name a class or a wrapper that only a script adds.
   */
  find(path: string[]): Set<ParsedElement> {
    const key = path.join('\0');
    const known = this.#found.get(key);
    if (known) return known;
    const scopes = path.length > 1 ? this.find(path.slice(0, -1)) : undefined;
    const matches = this.#matchesAtEndOf(path);
    const exact = matches.flatMap(({ whole }) => whole);
    const all = exact.length > 0 ? exact : matches.flatMap(({ subjects }) => subjects);
    const found = new Set(scopes ? all.filter((element) => closestIn(scopes, element)) : all);
    this.#found.set(key, found);
    return found;
  }

  /** How many elements the path's last selector finds in each element that the others find. */
  count(path: string[]): number[] {
    const found = this.find(path);
    if (path.length === 1) return [found.size];
    const scopes = this.find(path.slice(0, -1));
    const counts = new Map<ParsedElement | undefined, number>([...scopes].map((scope) => [scope, 0]));
    for (const element of found) {
      const scope = closestIn(scopes, element);
      counts.set(scope, (counts.get(scope) ?? 0) + 1);
    }
    return [...counts.values()];
  }

  /** Which selectors of the path's last list find something, and whether as a whole or by their subject alone. */
  matchesOf(path: string[]): string[] {
    return this.#matchesAtEndOf(path).map(
      ({ subjects, whole }, index) => `${index} ${subjects.length > 0 && (whole.length > 0 || 'subject')}`,
    );
  }

  /** For each selector of the path's last list. A script never gets that far if an earlier step finds nothing. */
  #matchesAtEndOf(path: string[]): Matches[] {
    if (path.length > 1 && this.find(path.slice(0, -1)).size === 0) return [];
    const list = path.at(-1) ?? '';
    const matches =
      this.#matches.get(list) ??
      alternativesOf(list).map(({ key, matches, matchesSubject }) => {
        const subjects = this.#index.get(key)?.filter(matchesSubject) ?? [];
        return { subjects, whole: subjects.filter(matches) };
      });
    this.#matches.set(list, matches);
    return matches;
  }

  #add(element: ParsedElement): void {
    const { tag, attrs, children } = element;
    this.#put('*', element);
    this.#put(tag, element);
    if (attrs.id) this.#put(`#${attrs.id}`, element);
    if (attrs.class) for (const name of attrs.class.split(/\s+/)) this.#put(`.${name}`, element);
    for (const child of children) if (typeof child !== 'string') this.#add(child);
  }

  #put(key: string, element: ParsedElement): void {
    const elements = this.#index.get(key);
    if (elements) elements.push(element);
    else this.#index.set(key, [element]);
  }
}

function closestIn(scopes: Set<ParsedElement>, { parent }: ParsedElement): ParsedElement | undefined {
  while (parent && !scopes.has(parent)) parent = parent.parent;
  return parent ?? undefined;
}

function alternativesOf(list: string): Alternative[] {
  const alternatives = compiled.get(list) ?? parse(list.replace(/:scope\s*>?\s*/g, '') || '*').map(alternativeOf);
  compiled.set(list, alternatives);
  return alternatives;
}

function alternativeOf(tokens: Selector[]): Alternative {
  const subject = tokens.slice(tokens.findLastIndex(isTraversal) + 1).filter(({ type }) => !type.startsWith('pseudo'));
  const testOf = (selector: Selector[]): Test =>
    compile([selector], { adapter, pseudos: PSEUDOS, cacheResults: false, relativeSelector: false });
  const key = indexKeyOf(subject);
  const matchesSubject = subject.length > 0 ? testOf(subject) : (): boolean => true;
  try {
    return { key, matchesSubject, matches: testOf([...tokens]) };
  } catch {
    // Only a browser knows one of its pseudo-classes.
    return { key, matchesSubject, matches: matchesSubject };
  }
}
