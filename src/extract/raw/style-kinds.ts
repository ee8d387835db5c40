import { compile } from 'css-select';
import { isTraversal, parse, type Selector } from 'css-what';
import { CODE_TAGS, Mark, type SnapshotElement, type SnapshotNode, tokenOf } from '../../model/snapshot.ts';
import { adapterOver } from '../selector.ts';
import { find } from '../tree.ts';
import { defaultMarks, isStandard } from './default-marks.ts';
import { affectedToken, affectsMarks, type LayoutRule } from './layout-rules.ts';

/** States that no element of a freshly loaded page is in. */
const NEVER = ['focus', 'focus-within', 'focus-visible', 'target', 'popover-open', 'modal', 'fullscreen', 'autofill'];
export const PSEUDOS: Record<string, () => boolean> = Object.fromEntries(NEVER.map((name) => [name, () => false]));

interface CompiledRule {
  /** Rules with the same effect have the same id. */
  id: number;
  /** The rule may turn its element's children into blocks. */
  arranges: boolean;
  /** The token or the variable that it styles, for its element and all below. */
  inherits: string | undefined;
  usesVariables: boolean;
  matches: (element: SnapshotElement) => boolean;
}

const MAX_CACHED = 5000;

/** For each token and each variable, the nearest styles that bear on marks through it. */
type InheritedStyles = Record<string, string | undefined>;

interface Kind {
  kind: string;
  arranges: boolean;
  /** Those that the element sets itself. */
  inheritedStyles: InheritedStyles | undefined;
  usesVariables: boolean;
}

/** The rules that may match an element with some tag and classes, and those of its names that rules depend on. */
interface Candidates {
  names: string;
  rules: CompiledRule[];
}

/**
 * Sorts elements into kinds that the style sheets cannot tell apart: the same layout rules match them, and their
 * parents lay them out alike. So the marks that a browser gave to one element hold for all of its kind.
 */
export class StyleKinds {
  /** By `.class`, `#id`, tag or `*` of the selector's subject. */
  readonly #rules = new Map<string, CompiledRule[]>();
  /** Names that a rule depends on. A script may set the class that the rule also needs, so these count by themselves. */
  readonly #names = new Set<string>();
  readonly #variables = new Set<string>();
  readonly #candidates = new Map<string, Map<string, Candidates>>();
  readonly #ancestors: SnapshotElement[] = [];
  #subject: SnapshotElement | undefined;

  constructor(rules: LayoutRule[]) {
    const adapter = adapterOver({ get: (node) => this.#parentOf(node) });
    const effects = [...new Set(rules.map(({ effect }) => effect))];
    for (const { selector, effect, token: affected, variable } of rules) {
      for (const name of effect.match(/--[^\s,:)]+/g) ?? []) this.#variables.add(name.toLowerCase());
      const tokens = tokensOf(selector);
      if (!tokens || tokens.some(({ type }) => type === 'pseudo-element')) continue;
      const subject = tokens.slice(tokens.findLastIndex(isTraversal) + 1);
      let matches: CompiledRule['matches'];
      try {
        matches = compile(selector, { adapter, pseudos: PSEUDOS, cacheResults: false, relativeSelector: false });
      } catch {
        // The selector's names still count, so an element that it might match gets a kind of its own.
        matches = () => false;
        for (const token of tokens) this.#recordNames(token);
      }
      if (!affected && /none|hidden|opacity|clip|left|top|width|font/.test(effect))
        for (const token of tokens) this.#recordNames(token);
      const key = indexKeyOf(subject);
      const rule = {
        id: effects.indexOf(effect),
        arranges: /display:[^;]*(flex|grid|box|contents|var)/.test(effect),
        inherits: affected ?? variable,
        usesVariables: effect.includes('var('),
        matches,
      };
      this.#rules.set(key, [...(this.#rules.get(key) ?? []), rule]);
    }
  }

  /** Calls `visit` for every element, parents first. It may set the element's marks, which its children's kinds rest on. */
  walk(root: SnapshotElement, visit: (element: SnapshotElement, kind: string) => void): void {
    const descend = (
      element: SnapshotElement,
      inherited: string,
      outerStyles?: InheritedStyles,
      isUnderCode = false,
    ): void => {
      const { kind, arranges, inheritedStyles, usesVariables } = this.#kindOf(element);
      const styles = inheritedStyles ? { ...outerStyles, ...inheritedStyles } : outerStyles;
      const inCode = isUnderCode || CODE_TAGS.has(element.tag);
      const token = styles && tokenOf(element.children, inCode);
      visit(
        element,
        inherited + kind + ((token && styles[token]) ?? '') + (usesVariables ? JSON.stringify(styles) : ''),
      );
      const context = `${arranges ? `${kind} > ` : ''}${element.marks & Mark.invisible ? 'invisible ' : ''}`;
      this.#ancestors.push(element);
      for (const child of element.children) if (typeof child !== 'string') descend(child, context, styles, inCode);
      this.#ancestors.pop();
    };
    descend(root, '');
  }

  /** A selector asks about the ancestors of its subject and their children, and with `:has` about what is below. */
  #parentOf(node: SnapshotNode): SnapshotElement | undefined {
    const ancestors = this.#ancestors;
    if (node === this.#subject) return ancestors.at(-1);
    const at = ancestors.lastIndexOf(node as SnapshotElement);
    if (at >= 0) return ancestors[at - 1];
    const holds = (element: SnapshotElement): boolean => element.children.includes(node);
    const innermost = ancestors.at(-1);
    return ancestors.findLast(holds) ?? (innermost && find(innermost, holds));
  }

  #kindOf(element: SnapshotElement): Kind {
    const { tag, attrs } = element;
    const marks = defaultMarks(tag, attrs);
    const byName = this.#candidatesFor(tag, attrs.class ?? '');
    const byId = attrs.id === undefined ? undefined : this.#lookUp([`#${attrs.id}`]);
    const base = isStandard(tag) ? String(marks) : `${tag} ${marks}`;
    const found: Kind = {
      kind: base + byName.names + (byId?.names ?? ''),
      arranges: false,
      inheritedStyles: undefined,
      usesVariables: false,
    };

    this.#subject = element;
    for (const rule of byId ? [...byName.rules, ...byId.rules] : byName.rules) {
      if (!rule.matches(element)) continue;
      if (rule.inherits) addInherited(found, rule.inherits, String(rule.id));
      else found.kind += ` ${rule.id}`;
      found.arranges ||= rule.arranges;
      found.usesVariables ||= rule.usesVariables && !rule.inherits;
    }
    for (const declaration of attrs.style?.split(';') ?? []) {
      const [property = '', value = ''] = declaration
        .toLowerCase()
        .split(':')
        .map((part) => part.trim());
      const inherits = this.#variables.has(property) ? property : affectedToken(property, value);
      if (inherits) addInherited(found, inherits, `${property}:${value}`);
      if (!affectsMarks(property, value)) continue;
      found.kind += ` ${declaration.replace(/\s/g, '')}`;
      found.arranges ||= property === 'display';
    }
    return found;
  }

  #candidatesFor(tag: string, classes: string): Candidates {
    const byClasses = this.#candidates.get(tag) ?? new Map<string, Candidates>();
    const known = byClasses.get(classes);
    if (known) return known;
    const found = this.#lookUp([tag, '*', ...classes.split(/\s+/).map((name) => `.${name}`)]);
    // A copy of the key, since a slice would keep its whole page alive.
    if (byClasses.size < MAX_CACHED) this.#candidates.set(tag, byClasses.set(structuredClone(classes), found));
    return found;
  }

  #lookUp(keys: string[]): Candidates {
    const names = keys.filter((key) => this.#names.has(key)).map((key) => ` ${key}`);
    return { names: names.join(''), rules: keys.flatMap((key) => this.#rules.get(key) ?? []) };
  }

  #recordNames(token: Selector): void {
    const name = nameOf(token);
    if (name !== undefined) this.#names.add(name);
    if (token.type === 'pseudo' && Array.isArray(token.data))
      for (const inner of token.data.flat()) this.#recordNames(inner);
  }
}

function addInherited(found: Kind, name: string, style: string): void {
  found.inheritedStyles ??= {};
  found.inheritedStyles[name] = `${found.inheritedStyles[name] ?? ` ${name}`} ${style}`;
}

/** A browser drops a rule whose selector it cannot parse, too. */
function tokensOf(selector: string): Selector[] | undefined {
  try {
    return parse(selector)[0];
  } catch {
    return undefined;
  }
}

/** What every element that matches a selector's subject has: a `.class`, an `#id`, a tag, or else `*`. */
export function indexKeyOf(subject: Selector[]): string {
  const tag = subject.find((token) => token.type === 'tag')?.name.toLowerCase();
  return subject.map(nameOf).find((name) => name !== undefined) ?? tag ?? '*';
}

function nameOf(token: Selector): string | undefined {
  if (token.type !== 'attribute') return undefined;
  if (token.name === 'class' && token.action === 'element') return `.${token.value}`;
  return token.name === 'id' && token.action === 'equals' ? `#${token.value}` : undefined;
}
