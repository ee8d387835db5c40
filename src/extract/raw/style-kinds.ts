import { compile } from 'css-select';
import { parse, type Selector } from 'css-what';
import { CODE_TAGS, Mark, type SnapshotElement, type SnapshotNode, type Token, tokenOf } from '../../model/snapshot.ts';
import { adapterOver } from '../selector.ts';
import { find } from '../tree.ts';
import { defaultMarks, isStandard } from './default-marks.ts';
import { affectedToken, affectsMarks, type LayoutRule } from './layout-rules.ts';

/** States that no element of a freshly loaded page is in. */
const NEVER = ['focus', 'focus-within', 'focus-visible', 'target', 'popover-open', 'modal', 'fullscreen', 'autofill'];
const PSEUDOS = Object.fromEntries(NEVER.map((name) => [name, () => false]));

interface CompiledRule {
  /** Rules with the same effect have the same id. */
  id: number;
  /** The rule may turn its element's children into blocks. */
  arranges: boolean;
  token: Token | undefined;
  matches: (element: SnapshotElement) => boolean;
}

const MAX_CACHED = 5000;

/** For each token, the nearest styles that bear on its marks. They are inherited. */
type TokenStyles = Partial<Record<Token, string>>;

interface Kind {
  kind: string;
  arranges: boolean;
  /** Those that the element sets itself. */
  tokenStyles: TokenStyles | undefined;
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
  readonly #candidates = new Map<string, Map<string, Candidates>>();
  readonly #ancestors: SnapshotElement[] = [];
  #subject: SnapshotElement | undefined;

  constructor(rules: LayoutRule[]) {
    const adapter = adapterOver({ get: (node) => this.#parentOf(node) });
    const effects = [...new Set(rules.map(({ effect }) => effect))];
    for (const { selector, effect, token: affected } of rules) {
      const tokens = tokensOf(selector);
      if (!tokens || tokens.some(({ type }) => type === 'pseudo-element')) continue;
      const subject = tokens.slice(
        tokens.findLastIndex(({ type }) => !['tag', 'attribute', 'pseudo', 'universal'].includes(type)) + 1,
      );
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
      const key =
        subject.map(nameOf).find((name) => name !== undefined) ??
        subject.find((token) => token.type === 'tag')?.name ??
        '*';
      const rule = {
        id: effects.indexOf(effect),
        arranges: /display:[^;]*(flex|grid|box|contents|var)/.test(effect),
        token: affected,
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
      outerStyles?: TokenStyles,
      isUnderCode = false,
    ): void => {
      const { kind, arranges, tokenStyles } = this.#kindOf(element);
      const styles = tokenStyles ? { ...outerStyles, ...tokenStyles } : outerStyles;
      const inCode = isUnderCode || CODE_TAGS.has(element.tag);
      const token = styles && tokenOf(element.children, inCode);
      visit(element, inherited + kind + ((token && styles[token]) ?? ''));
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
    return ancestors.findLast(holds) ?? (ancestors[0] && find(ancestors.at(-1) ?? ancestors[0], holds));
  }

  #kindOf(element: SnapshotElement): Kind {
    const { tag, attrs } = element;
    const marks = defaultMarks(tag, attrs);
    const byName = this.#candidatesFor(tag, attrs.class ?? '');
    const byId = attrs.id === undefined ? undefined : this.#lookUp([`#${attrs.id}`]);
    const base = isStandard(tag) ? String(marks) : `${tag} ${marks}`;
    const found: Kind = { kind: base + byName.names + (byId?.names ?? ''), arranges: false, tokenStyles: undefined };

    this.#subject = element;
    for (const rule of byId ? [...byName.rules, ...byId.rules] : byName.rules) {
      if (!rule.matches(element)) continue;
      if (rule.token) addTokenStyle(found, rule.token, String(rule.id));
      else found.kind += ` ${rule.id}`;
      found.arranges ||= rule.arranges;
    }
    for (const declaration of attrs.style?.split(';') ?? []) {
      const [property = '', value = ''] = declaration
        .toLowerCase()
        .split(':')
        .map((part) => part.trim());
      const token = affectedToken(property, value);
      if (token) addTokenStyle(found, token, `${property}:${value}`);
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

function addTokenStyle(found: Kind, token: Token, style: string): void {
  found.tokenStyles ??= {};
  found.tokenStyles[token] = `${found.tokenStyles[token] ?? ` ${token}`} ${style}`;
}

/** A browser drops a rule whose selector it cannot parse, too. */
function tokensOf(selector: string): Selector[] | undefined {
  try {
    return parse(selector)[0];
  } catch {
    return undefined;
  }
}

function nameOf(token: Selector): string | undefined {
  if (token.type !== 'attribute') return undefined;
  if (token.name === 'class' && token.action === 'element') return `.${token.value}`;
  return token.name === 'id' && token.action === 'equals' ? `#${token.value}` : undefined;
}
